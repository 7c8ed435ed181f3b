"""Compiles the translations whenever the package is built, so that no install lacks them."""

from pathlib import Path
from typing import Any

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CompileCatalogs(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        for source in Path(self.root).glob("skullbot/locale/*/LC_MESSAGES/skullbot.po"):
            # Beside its source, where an editable install looks for it too.
            compiled = source.with_suffix(".mo")
            with source.open("rb") as po, compiled.open("wb") as mo:
                write_mo(mo, read_po(po, abort_invalid=True), use_fuzzy=True)
            # Git ignores it, so the wheel takes it only by name.
            build_data["artifacts"].append(compiled.relative_to(self.root).as_posix())
