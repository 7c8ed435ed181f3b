"""Runs a training command with the rules and the features compiled by mypyc.

The bot's own source files are compiled, so nothing is implemented twice. mypyc cannot optimize
a msgspec `Struct`, so each one is first rewritten as a plain class with the same fields.
"""

import ast
import os
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PACKAGES = ("fsm", "skullbot", "training")
COMPILED_FILES = (
    *[f"fsm/{name}.py" for name in ("effects", "game", "guards", "machine", "state", "view")],
    *[f"skullbot/computer/{name}.py" for name in ("easy", "features", "history", "moves")],
    *[f"training/{name}.py" for name in ("labels", "odds", "rollout", "styles")],
)
_ACTIVE_VARIABLE = "SKULLBOT_TRAINING_IS_COMPILED"


def restart_compiled() -> None:
    """Replace this process with the same command on compiled modules, if they can be built."""
    if os.environ.get(_ACTIVE_VARIABLE):
        return
    try:
        directory = build_modules()
    except subprocess.CalledProcessError as error:
        print(f"mypyc failed, so training is interpreted:\n{error.output}", file=sys.stderr)
        return
    environment = os.environ | {_ACTIVE_VARIABLE: "1", "PYTHONPATH": str(directory)}
    os.execve(sys.executable, [sys.executable, "-P", *sys.orig_argv[1:]], environment)


def build_modules() -> Path:
    """Return a directory with a compiled copy of PACKAGES, and build it if the source changed."""
    sources = [
        (REPOSITORY / name).read_text() for name in (*COMPILED_FILES, "training/compiler.py")
    ]
    digest = sha256(repr((sys.version, sources)).encode()).hexdigest()[:12]
    directory = REPOSITORY / "build" / "compiled" / digest
    write_sources(directory)
    if not (stamp := directory / "built").exists():
        options = ["--follow-imports=silent", "--config-file="]
        subprocess.check_output(
            [sys.executable, "-m", "mypyc", *options, *COMPILED_FILES],
            cwd=directory,
            env=os.environ | {"MYPYC_OPT_LEVEL": "2", "MYPYC_DEBUG_LEVEL": "0"},
            stderr=subprocess.STDOUT,
            text=True,
        )
        stamp.touch()
    return directory


def write_sources(directory: Path) -> None:
    """Mirror PACKAGES in directory: COMPILED_FILES are converted, and other modules are links."""
    for path in [*(REPOSITORY / package).rglob("*.py") for package in PACKAGES]:
        name = path.relative_to(REPOSITORY).as_posix()
        if (target := directory / name).exists():
            continue
        target.parent.mkdir(parents=True, exist_ok=True)
        if name in COMPILED_FILES:
            target.write_text(convert_structs(path.read_text()))
        else:
            target.symlink_to(path)


def convert_structs(source: str) -> str:
    """Return source with each direct subclass of `Struct` replaced by an equivalent class."""
    module = ast.parse(source)
    for node in module.body:
        match node:
            case ast.ClassDef(bases=[ast.Name("Struct")]):
                _convert_struct(node)
            case ast.ClassDef(bases=[ast.Name("Event" | "Machine")]):
                # A native class cannot inherit from a class of the transitions library.
                node.decorator_list.append(ast.Name("mypyc_attr(native_class=False)"))
    return f"from mypy_extensions import mypyc_attr\n{ast.unparse(module)}"


def _convert_struct(node: ast.ClassDef) -> None:
    fields = [item for item in node.body if isinstance(item, ast.AnnAssign)]
    names = [ast.unparse(field.target) for field in fields]
    parameters, assignments = [], []
    for name, field in zip(names, fields, strict=True):
        annotation = ast.unparse(field.annotation)
        if isinstance(field.value, ast.List):  # msgspec creates a new list for each instance
            parameters.append(f"{name}: {annotation} | None = None")
            assignments.append(f"self.{name}: {annotation} = [] if {name} is None else {name}")
        else:
            parameters.append(ast.unparse(field))
            assignments.append(f"self.{name}: {annotation} = {name}")
    values = ", ".join(f"self.{name}" for name in names)
    methods = [
        f"def __init__(self, {', '.join(parameters)}) -> None: {'; '.join(assignments)}",
        f"def __copy__(self) -> {node.name}: return {node.name}({values})",
    ]
    if any(keyword.arg == "frozen" for keyword in node.keywords):
        comparison = " and ".join(f"self.{name} == other.{name}" for name in names)
        methods += [
            f"def __hash__(self) -> int: return hash(({values},))",
            "def __eq__(self, other: object) -> bool:"
            f" return isinstance(other, {node.name}) and {comparison}",
        ]
    node.bases, node.keywords = [], []
    node.body = [item for item in node.body if item not in fields]
    node.body += ast.parse("\n".join(methods)).body
