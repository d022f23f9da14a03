"""Values as strict JSON has them."""

from enum import Enum
from math import isfinite
from typing import Any


def plain(value: Any) -> Any:
    """NaN is null, and an enum is its name."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return round(value, 6) if isfinite(value) else None
    return value.name if isinstance(value, Enum) else value
