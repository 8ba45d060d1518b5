"""Turn a user's text file into text."""

from pathlib import Path

from bs4 import UnicodeDammit

from .notes import note

MAX_BYTES = 300_000_000


def read_text(path: Path) -> str:
    """A file in UTF-8, or in UTF-16 with its mark. Any other is taken for Windows-1252, with a note."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES // 10**6} MB; use a subset")
    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if decoded.original_encoding in ("windows-1252", "latin-1") and "\0" not in text:
        # It names the folder, so that a file for each photo gives one note in all.
        note(
            f"a file in {path.absolute().parent} is not UTF-8, so its encoding was taken to be Windows-1252. "
            "If it is another, names are garbled: save the file as UTF-8"
        )
    return text
