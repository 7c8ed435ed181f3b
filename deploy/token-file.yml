# Mounts SKULLBOT_TOKEN_FILE as a Compose secret. The file must be readable by user 10001.
services:
  bot:
    secrets: [token]
  second-bot:
    secrets: [token]

secrets:
  token:
    file: ${SKULLBOT_TOKEN_FILE:?set it to the path of the token file}
