"""Load a reader's own class by its name, for the commands and for the chapters that they run."""

import pkgutil
import sys
from pathlib import Path
from typing import Any


def import_basis(name: str) -> Any:
    """A reader's own basis, named as "my_module:MyBasis". The module may be in the current folder."""
    sys.path.append(str(Path.cwd()))
    try:
        found = pkgutil.resolve_name(name)
        basis = found() if callable(found) else found
    except Exception as error:  # the reader's code may fail in any way
        raise ValueError(f"cannot make the basis {name!r}, given as module:Class: {error!r}") from None
    if not (hasattr(basis, "fit") and hasattr(basis, "transform")):
        raise ValueError(f"the basis {name!r} needs the methods fit and transform")
    return basis
