"""The JSON objects and errors of the Bot API."""

from typing import Any

Json = dict[str, Any]


def omit_empty(**fields: Any) -> Json:
    """Return the truthy fields. Telegram omits optional fields that are empty or false."""
    return {name: value for name, value in fields.items() if value}


class ApiError(Exception):
    def __init__(self, status: int, description: str, **parameters: int | None) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = omit_empty(**parameters)

    def to_json(self) -> Json:
        reply = {"ok": False, "error_code": self.status, "description": self.description}
        return reply | omit_empty(parameters=self.parameters)


def bad_request(reason: str, **parameters: int) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}", **parameters)


def forbidden(reason: str) -> ApiError:
    return ApiError(403, f"Forbidden: {reason}")


def conflict(reason: str) -> ApiError:
    return ApiError(409, f"Conflict: {reason}")


def too_many_requests(seconds: int) -> ApiError:
    return ApiError(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)
