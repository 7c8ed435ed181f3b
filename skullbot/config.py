"""The operator's settings, from the environment and `.env`."""

import hmac
import re
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import SplitResult, unquote, urlsplit
lazy from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import (
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from skullbot.errors import StartupError

PREFIX = "SKULLBOT_"
ENV_FILE = Path(".env")
TELEGRAM_API_URL = "https://api.telegram.org"
TELEGRAM_WEBHOOK_PORTS = (443, 80, 88, 8443)
STRIPPED_CHARACTERS = " \t\r\n\u00a0\u200b\"'“”‘’"  # often pasted around a value
LOOPBACK_HOSTS = ("127.0.0.1", "::1", "localhost")
_TOKEN_PATTERN = re.compile(r"(?i:bot ?)?(\d+:[\w-]+)", re.ASCII)


def _require_digits(value: object) -> object:
    # Pydantic would read "1.000", a thousand in much of the world, as 1.
    if isinstance(value, str) and not re.fullmatch(r"[+-]?[\d_]+", value):
        raise ValueError("should be a whole number, in digits alone")
    return value


Count = Annotated[int, Field(gt=0), BeforeValidator(_require_digits)]
Port = Annotated[int, Field(gt=0, le=65535), BeforeValidator(_require_digits)]


class Settings(BaseSettings):
    """Each field is set by `SKULLBOT_` and its name, except for the proxy variables."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_ignore_empty=True,
        env_file_encoding="utf-8-sig",
        extra="ignore",
        allow_inf_nan=False,
        hide_input_in_errors=True,
    )

    token: SecretStr
    token_file: Path | None = None
    redis_url: str | None = Field(default=None, repr=False)
    data_dir: Path = Field(default_factory=lambda: user_data_path("skullbot", appauthor=False))
    api_url: str = TELEGRAM_API_URL
    webhook_url: str | None = None
    miniapp_url: str | None = None
    host: str = "127.0.0.1"
    port: Port | None = None
    turn_seconds: float = Field(default=90, gt=0)
    think_seconds: float = Field(default=2, ge=0)
    match_seconds: float = Field(default=20, ge=0)
    group_per_minute: Count = 20
    private_per_minute: Count = 60
    total_per_minute: Count = 1800
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    https_proxy: str | None = Field(default=None, validation_alias="https_proxy", repr=False)
    http_proxy: str | None = Field(default=None, validation_alias="http_proxy", repr=False)
    no_proxy: str = Field(default="", validation_alias="no_proxy")

    @property
    def bot_id(self) -> int:
        return int(self.token.get_secret_value().partition(":")[0])

    @property
    def webhook_secret(self) -> str:
        """The same for every worker with this token, and the token cannot be derived from it."""
        return hmac.digest(self.token.get_secret_value().encode(), b"webhook", "sha256").hex()

    @property
    def simulator_url(self) -> str | None:
        """Telegram opens only HTTPS pages, so a Mini App on plain HTTP is the simulator's."""
        return self.api_url if (self.miniapp_url or "").startswith("http:") else None

    @property
    def proxy_url(self) -> str | None:
        """The proxy for `api_url`. As in curl, its scheme defaults to http."""
        api = urlsplit(self.api_url)
        url = self.https_proxy if api.scheme == "https" else self.http_proxy
        if not url or proxy_bypass_environment(api.netloc, {"no": self.no_proxy}):
            return None
        return url if "://" in url else f"http://{url}"

    @property
    def secrets(self) -> list[str]:
        """The strings that must be masked in logs."""
        redis, proxy = urlsplit(self.redis_url or ""), urlsplit(self.proxy_url or "")
        passwords = [redis.password, proxy.password, *re.findall(r"password=([^&]+)", redis.query)]
        encodings = [
            decode(password) for password in passwords if password for decode in (str, unquote)
        ]
        return [self.token.get_secret_value(), self.webhook_secret, *encodings]

    @model_validator(mode="before")
    @classmethod
    def _prepare_values(cls, values: dict[str, Any]) -> dict[str, Any]:
        stripped = {
            k: v.strip(STRIPPED_CHARACTERS) if isinstance(v, str) else v for k, v in values.items()
        }
        values = {name: value for name, value in stripped.items() if value != ""}
        if token_file := values.get("token_file"):
            if "token" in values:
                raise ValueError(f"{PREFIX}TOKEN and {PREFIX}TOKEN_FILE are both set: remove one")
            values["token"] = _read_token_file(Path(token_file))
        return values

    @model_validator(mode="after")
    def _check_webhook_port(self) -> Self:
        """A self-hosted Bot API server delivers to any port."""
        port = urlsplit(self.webhook_url or "").port
        if self.api_url == TELEGRAM_API_URL and port not in (None, *TELEGRAM_WEBHOOK_PORTS):
            ports = ", ".join(map(str, TELEGRAM_WEBHOOK_PORTS))
            raise ValueError(
                f"{PREFIX}WEBHOOK_URL has port {port}, but Telegram delivers only to ports {ports}"
            )
        return self

    @model_validator(mode="after")
    def _check_miniapp_scheme(self) -> Self:
        hosts = (urlsplit(self.api_url).hostname, urlsplit(self.miniapp_url or "").hostname)
        if self.simulator_url and not all(host in LOOPBACK_HOSTS for host in hosts):
            raise ValueError(f"{PREFIX}MINIAPP_URL should start with https://")
        return self

    @model_validator(mode="after")
    def _check_proxy_url(self) -> Self:
        """Check only the proxy in use: the other variables may be meant for other programs."""
        if url := self.proxy_url:
            try:
                _parse_url(url, "http", "https")
            except ValueError as error:
                raise ValueError(f"{urlsplit(self.api_url).scheme.upper()}_PROXY {error}") from None
        return self

    @field_validator("token")
    @classmethod
    def _check_token(cls, token: SecretStr) -> SecretStr:
        found = _TOKEN_PATTERN.fullmatch(token.get_secret_value())
        if not found:
            raise ValueError("should be the token from @BotFather: digits, a colon, then letters")
        return SecretStr(found[1])

    @field_validator("redis_url")
    @classmethod
    def _check_redis_url(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = _parse_url(url, "redis", "rediss", "unix")
        if parts.scheme != "unix" and not re.fullmatch(r"/?\d*/?", parts.path):
            raise ValueError("should end with a database number, such as /0, or with the port")
        return parts.scheme + url[len(parts.scheme) :]

    @field_validator("api_url")
    @classmethod
    def _check_api_url(cls, url: str) -> str:
        return _parse_url(url, "https", "http").geturl().rstrip("/")

    @field_validator("webhook_url")
    @classmethod
    def _check_webhook_url(cls, url: str | None) -> str | None:
        # A self-hosted Bot API server accepts http://, so the server validates the scheme.
        return url and _parse_url(url, "https", "http").geturl()

    @field_validator("miniapp_url")
    @classmethod
    def _check_miniapp_url(cls, url: str | None) -> str | None:
        """A URL with no path gets /app/. A proxy may serve the page under any other path."""
        if url is None:
            return None
        parts = _parse_url(url, "https", "http")
        if parts.query or parts.fragment or not re.fullmatch(r"[\w.:\[\]-]+", parts.netloc):
            raise ValueError("should be like https://example.com/app/, with no ?, # or @")
        return parts._replace(path=f"{parts.path.rstrip('/') or '/app'}/").geturl()

    @field_validator("data_dir")
    @classmethod
    def _expand_home(cls, directory: Path) -> Path:
        try:
            return directory.expanduser().absolute()
        except RuntimeError:
            raise ValueError("starts with a ~ that names no home directory") from None

    @field_validator("log_level", mode="before")
    @classmethod
    def _normalize_log_level(cls, level: str) -> str:
        return "WARNING" if level.upper() == "WARN" else level.upper()


def load_settings(env_file: Path | None = ENV_FILE, **overrides: Any) -> Settings:
    """Precedence: `overrides`, the environment, `env_file`."""
    try:
        if env_file and env_file.is_file():
            _check_lines(env_file)
        return Settings(_env_file=env_file, **overrides)  # type: ignore[call-arg]
    except ValidationError as error:
        raise StartupError(_format_error(error)) from None
    except UnicodeError:
        raise StartupError(f"{ENV_FILE} is not UTF-8 text: save it again as UTF-8.") from None
    except OSError as error:
        raise StartupError(f"{ENV_FILE} cannot be read: {error.strerror}.") from None


def _read_token_file(file: Path) -> str:
    """Errors omit the path, in case the token itself was given as the path."""
    try:
        text = file.expanduser().read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, RuntimeError) as error:
        reason = error.strerror if isinstance(error, OSError) else "no such home directory"
        raise ValueError(f"{PREFIX}TOKEN_FILE cannot be read: {reason}") from None
    if not _TOKEN_PATTERN.fullmatch(token := text.strip(STRIPPED_CHARACTERS)):
        raise ValueError(f"{PREFIX}TOKEN_FILE should name a UTF-8 file that holds only the token")
    return token


def _check_lines(file: Path) -> None:
    """Reject lines that would be ignored. Errors omit the line: it may hold the token."""
    fields = Settings.model_fields.items()
    names = [PREFIX + name.upper() for name, field in fields if not field.validation_alias]
    with file.open(encoding="utf-8-sig") as stream:
        for key, value, (text, first_line), is_malformed in parse_stream(stream):
            line = first_line + text.count("\n", 0, len(text) - len(text.lstrip()))
            if is_malformed or (key and value is None):
                raise StartupError(f"{file}, line {line}: expected NAME=value, quotes in pairs.")
            if key and key.upper().startswith(PREFIX[:-1]) and key.upper() not in names:
                (closest_name,) = get_close_matches(key.upper(), names, n=1, cutoff=0)
                raise StartupError(f"{file}, line {line}: no such setting. Is it {closest_name}?")


def _parse_url(url: str, *schemes: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:  # its text quotes the URL, which may hold a password
        raise ValueError("has a bad host or port, or a password not percent-encoded") from None
    if parts.scheme not in schemes:
        raise ValueError("should start with " + " or ".join(f"{name}://" for name in schemes))
    if not (parts.path if parts.scheme == "unix" else parts.hostname) or " " in parts.netloc:
        raise ValueError(f"should name a server after {parts.scheme}://")
    return parts


def _format_error(error: ValidationError) -> str:
    detail = error.errors()[0]
    if not detail["loc"]:  # from a model validator, whose message names its variables
        return f"{detail['msg'].removeprefix('Value error, ')}."
    name = f"{PREFIX}{detail['loc'][0]}".upper()
    if detail["type"] == "missing":
        return f"{name} is not set: get a token from @BotFather and put {name}=… in {ENV_FILE}."
    if detail["type"] == "float_parsing":
        return f"{name} should be a number of seconds, such as 90 or 0.5."
    return f"{name} {detail['msg'].removeprefix('Value error, ').removeprefix('Input ')}."
