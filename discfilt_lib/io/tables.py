"""Write results for spreadsheets, and read back what was written."""

import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def defuse(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell


def restore(cell: str) -> str:
    """The text from before `defuse`."""
    return cell.removeprefix("'") if cell[1:].startswith(FORMULA_STARTS) else cell


def to_csv(table: pd.DataFrame, floats: str | None = "%.2f") -> str:
    """A table as CSV. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    return table.map(defuse).to_csv(index=False, float_format=floats, lineterminator="\n")
