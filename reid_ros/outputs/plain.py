"""Values as strict JSON and spreadsheets need them."""

from enum import Enum
from math import isfinite
from typing import Any

FORMULA_STARTS = ("=", "+", "-", "@")


def plain(value: Any) -> Any:
    """NaN is null, and an enum is its name."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 6) if isfinite(value) else None
    return value.name if isinstance(value, Enum) else value


def as_text(cell: str) -> str:
    """A spreadsheet takes a cell that begins like a formula for one, unless it has this mark."""
    risky = cell.lstrip().startswith(FORMULA_STARTS) or cell[:1].isspace()
    return f"'{cell}" if risky else cell


def from_text(cell: str) -> str:
    """Takes that mark off."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell
