import os
import re
from pathlib import Path

import pytest

from skullbot.config import Settings, load_settings
from skullbot.errors import StartupError

TOKEN = "123456:hush-Hush_1"


@pytest.fixture(autouse=True)
def clean_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if re.search("^SKULLBOT_|_PROXY$", name.upper())]:
        monkeypatch.delenv(name)


def load_file(text, encoding="utf-8"):
    Path(".env").write_bytes(text.encode(encoding))
    return load_settings()


def load_with_line(line):
    return load_file(f"SKULLBOT_TOKEN={TOKEN}\n{line}\n")


@pytest.mark.parametrize(
    "text",
    [
        f"SKULLBOT_TOKEN={TOKEN}",
        f"\ufeffSKULLBOT_TOKEN={TOKEN}\r\n",
        f'export SKULLBOT_TOKEN="{TOKEN}"  # mine\n',
        f"  skullbot_token = ' {TOKEN} '\n",
        f"SKULLBOT_TOKEN=“{TOKEN}”\n",
        f"OTHER_PROGRAM=1\n\nSKULLBOT_TOKEN=bot{TOKEN}\n",
    ],
)
def test_token_is_parsed_from_env_file_variants(text):
    assert load_file(text).token.get_secret_value() == TOKEN


@pytest.mark.parametrize(
    ("name", "raw_value", "value"),
    [
        ("port", "", None),
        ("port", "' '", None),
        ("port", "8443", 8443),
        ("turn_seconds", "", 90),
        ("turn_seconds", "0.5", 0.5),
        ("think_seconds", "0", 0),
        ("total_per_minute", "1_000_000_000", 10**9),
        ("log_level", "debug", "DEBUG"),
        ("log_level", "warn", "WARNING"),
        ("api_url", "HTTP://127.0.0.1:8081/", "http://127.0.0.1:8081"),
        ("webhook_url", "HTTPS://example.org:8443/Hook", "https://example.org:8443/Hook"),
        ("redis_url", "REDIS://:Pw@localhost/2", "redis://:Pw@localhost/2"),
        ("redis_url", "unix:///run/redis.sock", "unix:///run/redis.sock"),
        ("data_dir", "~/my games", Path.home() / "my games"),
    ],
)
def test_setting_value_is_parsed_and_normalized(name, raw_value, value):
    assert getattr(load_with_line(f"SKULLBOT_{name.upper()}={raw_value}"), name) == value


def test_non_empty_environment_variable_overrides_env_file(monkeypatch):
    monkeypatch.setenv("SKULLBOT_TOKEN", "")
    monkeypatch.setenv("SKULLBOT_PORT", '"9000"\r')
    settings = load_with_line("SKULLBOT_PORT=8000")
    assert (settings.token.get_secret_value(), settings.port) == (TOKEN, 9000)


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("SKULLBOT_TOKEN=", "SKULLBOT_TOKEN is not set"),
        ("SKULLBOT_TOKEN=hush", "SKULLBOT_TOKEN should be the token from @BotFather"),
        ("SKULLBOT_PORT=70000", "SKULLBOT_PORT should be less than or equal to 65535"),
        ("SKULLBOT_TURN_SECONDS=0", "SKULLBOT_TURN_SECONDS should be greater than 0"),
        ("SKULLBOT_TURN_SECONDS=inf", "SKULLBOT_TURN_SECONDS should be a finite number"),
        ("SKULLBOT_THINK_SECONDS=0,5", "SKULLBOT_THINK_SECONDS should be a number of seconds"),
        ("SKULLBOT_TOTAL_PER_MINUTE=1.000", "SKULLBOT_TOTAL_PER_MINUTE should be a whole number"),
        ("SKULLBOT_LOG_LEVEL=loud", "SKULLBOT_LOG_LEVEL should be 'DEBUG'"),
        ("SKULLBOT_REDIS_URL=localhost:6379", "SKULLBOT_REDIS_URL should start with redis://"),
        ("SKULLBOT_REDIS_URL=redis://:hush/1@localhost", "a password not percent-encoded"),
        ("SKULLBOT_REDIS_URL=redis://:hush@localhost/games", "a database number"),
        ("SKULLBOT_WEBHOOK_URL=https:///hook", "SKULLBOT_WEBHOOK_URL should name a server"),
        ("SKULLBOT_WEBHOOK_URL=https://example.org:8080", "only to ports 443, 80, 88, 8443"),
        ("SKULLBOT_TOKEN_FILE=token", "SKULLBOT_TOKEN and SKULLBOT_TOKEN_FILE are both set"),
        ("SKULLBOT_TOKEN=\nSKULLBOT_TOKEN_FILE=1:hush", "SKULLBOT_TOKEN_FILE cannot be read"),
        ("SKULLBOT_TOKEN=\nSKULLBOT_TOKEN_FILE=.env", "holds only the token"),
        ("HTTPS_PROXY=socks5://ann:hush@localhost", "HTTPS_PROXY should start with http://"),
        ("HTTPS_PROXY=http://ann:hush/1@localhost", "HTTPS_PROXY has a bad host or port"),
        ("SKULLBOT_REDIS_ULR=redis://localhost", "no such setting. Is it SKULLBOT_REDIS_URL?"),
        (f"\nSKULLBOT_TOKEN:{TOKEN}", ".env, line 3: expected NAME=value"),
        (f'SKULLBOT_TOKEN="{TOKEN}', ".env, line 2: expected NAME=value"),
    ],
)
def test_invalid_setting_raises_one_line_error_without_secrets(line, expected_error):
    with pytest.raises(StartupError, match=re.escape(expected_error)) as error:
        load_with_line(line)
    assert not re.search("hush|\n", str(error.value))


@pytest.mark.parametrize("text", [TOKEN, f"{TOKEN}\n", f"\ufeff{TOKEN}\r\n"])
def test_token_is_read_from_token_file(text):
    Path("token").write_text(text, encoding="utf-8")
    settings = load_file("SKULLBOT_TOKEN=\nSKULLBOT_TOKEN_FILE=token")
    assert settings.token.get_secret_value() == TOKEN and TOKEN in settings.secrets


def test_self_hosted_api_server_accepts_any_webhook_port():
    url = "http://127.0.0.1:8080/hook"
    settings = load_with_line(f"SKULLBOT_API_URL=http://127.0.0.1:8081\nSKULLBOT_WEBHOOK_URL={url}")
    assert settings.webhook_url == url


@pytest.mark.parametrize("is_in_file", [True, False])
@pytest.mark.parametrize(
    ("variables", "expected_url"),
    [
        ("", None),
        ("HTTPS_PROXY=http://a:1 HTTP_PROXY=socks5://b:2", "http://a:1"),
        ("https_proxy=a:1", "http://a:1"),
        ("HTTP_PROXY=http://b:2", None),
        ("HTTP_PROXY=http://b:2 SKULLBOT_API_URL=http://localhost:8081", "http://b:2"),
        ("HTTP_PROXY=http://b:2 SKULLBOT_API_URL=http://localhost:8081 NO_PROXY=localhost", None),
        ("HTTPS_PROXY=http://a:1 NO_PROXY=localhost,.telegram.org", None),
        ("HTTPS_PROXY=http://a:1 NO_PROXY=gram.org", "http://a:1"),
        ("HTTPS_PROXY=socks5://a:1 no_proxy=*", None),
    ],
)
def test_proxy_is_selected_for_api_url(variables, expected_url, is_in_file, monkeypatch):
    lines = variables.split()
    for line in [] if is_in_file else lines:
        monkeypatch.setenv(*line.split("="))
    assert load_with_line("\n".join(lines) if is_in_file else "").proxy_url == expected_url


def test_non_utf8_env_file_is_reported():
    with pytest.raises(StartupError, match="save it again as UTF-8"):
        load_file(f"SKULLBOT_TOKEN={TOKEN}\r\n", "utf-16")


def test_webhook_secret_depends_only_on_token():
    secret = load_with_line("SKULLBOT_PORT=8001").webhook_secret
    assert re.fullmatch("[0-9a-f]{64}", secret)
    assert secret == load_with_line("SKULLBOT_PORT=8002").webhook_secret
    assert secret != load_with_line("SKULLBOT_TOKEN=123456:another").webhook_secret


def test_secrets_are_listed_for_redaction_and_absent_from_repr():
    settings = load_with_line(
        "SKULLBOT_REDIS_URL=redis://:hush%21@localhost\nHTTPS_PROXY=ann:hush%40@localhost:3128"
    )
    passwords = ["hush%21", "hush!", "hush%40", "hush@"]
    assert settings.secrets == [TOKEN, settings.webhook_secret, *passwords]
    assert "hush" not in repr(settings)


@pytest.mark.parametrize(
    ("file", "omitted_settings"),
    [
        (".env.example", set()),
        ("docs/operating.md", set()),
        ("docker-compose.yml", {"data_dir", "host", "port"}),  # the image sets these
    ],
)
def test_deployment_files_list_every_setting(file, omitted_settings, pytestconfig):
    text = (pytestconfig.rootpath / file).read_text(encoding="utf-8")
    names = re.findall(r"(?<=SKULLBOT_)\w+|\b[A-Z]+_PROXY", text)
    documented_settings = {name.lower() for name in names}
    assert documented_settings == set(Settings.model_fields) - omitted_settings
