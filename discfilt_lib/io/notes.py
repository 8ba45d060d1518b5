"""Tell the user what was passed over in their files, or looks wrong."""

import warnings
from pathlib import Path

_LIBRARY = str(Path(__file__).parent.parent)


class LabelWarning(UserWarning):
    """Something in a label file was passed over, or looks wrong."""


def note(text: str) -> None:
    """Warn, from the line that called the library."""
    warnings.warn(text, LabelWarning, skip_file_prefixes=(_LIBRARY,))
