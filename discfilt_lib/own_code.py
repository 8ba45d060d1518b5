"""Load a reader's own classes by their names, for the commands and for the chapters that they run."""

import pkgutil
import sys
from pathlib import Path
from typing import Any

from .parts.criteria import CRITERIA
from .parts.pieces import CONTRACTS, check_piece
from .parts.trials import PAPERS_CLASSIFIERS

BUILT_IN: dict[str, dict[str, Any]] = {"basis": {}, "criterion": CRITERIA, "classifier": PAPERS_CLASSIFIERS}


def _import(kind: str, name: str) -> Any:
    sys.path.append(str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(name)
        return found() if callable(found) else found
    except Exception as error:  # the reader's code may fail in any way
        forms = " or ".join(["module:Class", *BUILT_IN[kind]])
        raise ValueError(
            f"cannot make the {kind} {name!r}: {error!r}. Give it as {forms}. It needs {CONTRACTS[kind]}"
        ) from None


def import_pieces(kind: str, names: str) -> dict[str, Any]:
    """Each "basis", "criterion" or "classifier" that a parameter names, with spaces between them.

    A name is that of a built-in one, or "my_module:MyClass". The module may be in the current folder.
    """
    return {
        name: check_piece(kind, name, BUILT_IN[kind][name] if name in BUILT_IN[kind] else _import(kind, name))
        for name in names.split()
    }
