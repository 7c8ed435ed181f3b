"""Checks calls to the Bot API against aiogram's models, an independent specification of it."""

from collections.abc import Iterable, Iterator

from pydantic import BaseModel, ValidationError
lazy import aiogram.methods

from skullbot.simulator import Call


def list_schema_violations(calls: Iterable[Call]) -> list[str]:
    """Return the distinct schema violations in calls, sorted."""
    return sorted({f"{call.method}: {error}" for call in calls for error in _find_violations(call)})


def find_unknown_fields(value: object, path: str = "") -> Iterator[str]:
    """Yield the path of each field in value that aiogram's models do not declare."""
    if isinstance(value, BaseModel):
        yield from (f"{path}{name}" for name in value.model_extra or ())
        for name in type(value).model_fields:
            yield from find_unknown_fields(getattr(value, name), f"{path}{name}.")
    elif isinstance(value, list):
        for item in value:
            yield from find_unknown_fields(item, path)


def _find_violations(call: Call) -> list[str]:
    model = getattr(aiogram.methods, call.method[0].upper() + call.method[1:], None)
    if model is None:
        return ["unknown method"]
    try:
        parsed = model.model_validate(call.params)
    except ValidationError as error:
        return [f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()]
    return [f"unknown field {name}" for name in find_unknown_fields(parsed)]
