"""What makes a record stale: the engine, the build's environment, and an operator's own code."""

import ast
from functools import cache
from pathlib import Path

from mxnet_issues.files import digest
from mxnet_issues.model import settings
from mxnet_issues.model.builds import Build

INSIDE = Path(__file__).with_name("inside")
# These decide no outcome.
_UNKEYED = ("script.py", "names.py")
_WITHOUT_EFFECT = ("annotation", "returns", "kind", "type_comment", "ctx")


def meaning(node: object) -> object:
    """Code without its layout, comments, docstrings and annotations, the same on every Python.

    A local variable's annotation still counts, and so do the names in a function's.
    """
    if isinstance(node, list):
        return [meaning(each) for each in node if not is_bare_string(each)]
    if not isinstance(node, ast.AST):
        return repr(node)
    fields = {
        name: meaning(value)
        for name, value in ast.iter_fields(node)
        # Newer Pythons add fields, which are empty in code that 3.6 can run.
        if name not in _WITHOUT_EFFECT and value is not None and value != []
    }
    return [type(node).__name__, fields]


def is_bare_string(node: object) -> bool:
    """Whether the node is a constant that stands alone, as a docstring does."""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


@cache
def engine_key() -> str:
    """A digest of the code in `inside/` that decides outcomes."""
    paths = sorted(INSIDE.rglob("*.py"), key=Path.as_posix)
    return digest([_file_meaning(path) for path in paths if path.name not in _UNKEYED])


@cache
def folder_key(folder: Path) -> str:
    """A digest of the code in one folder's own Python files."""
    return digest([_file_meaning(path) for path in sorted(folder.glob("*.py"))])


def environment_key(build: Build) -> str:
    """A digest of the build's Python and pins, and of the variables that every trial gets."""
    return digest(build.recipe.python, build.recipe.pins, settings.VARIABLES)


def names_key(build: Build) -> str:
    """A digest of all that the build's list of operators depends on."""
    return digest(environment_key(build), _file_meaning(INSIDE / "names.py"))


def _file_meaning(path: Path) -> object:
    return meaning(ast.parse(path.read_bytes()))
