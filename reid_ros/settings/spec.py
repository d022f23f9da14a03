"""What one setting allows, and how a value typed by a person becomes one."""

import re
from array import array
from dataclasses import dataclass, field, fields, is_dataclass
from math import isfinite, nan
from typing import Any

import yaml

from reid_ros.errors import InputError

LONGEST_TEXT = 4096
SWITCH_WORDS = {**yaml.SafeLoader.bool_values, "1": True, "0": False}


@dataclass(frozen=True)
class Spec:
    """One setting."""

    key: str
    default: Any
    description: str
    limits: tuple[float, float] | None
    choices: tuple[str, ...]
    live: bool  # whether it can change while running

    def parse(self, value: object) -> Any:
        """A value of the setting's own type, or an error that says what is allowed."""
        text = (
            ", ".join(map(str, value))
            if isinstance(value, list | tuple | array)
            else str(value).strip()
        )
        if len(text) > LONGEST_TEXT:
            raise InputError(f"{self.key} is longer than {LONGEST_TEXT} characters")
        if isinstance(self.default, bool):
            if text.lower() in SWITCH_WORDS:
                return SWITCH_WORDS[text.lower()]
        elif self.limits:
            try:
                number = float(text)
            except ValueError:
                number = nan
            if self.limits[0] <= number <= self.limits[1] and type(self.default)(number) == number:
                return type(self.default)(number)
        elif self.choices:
            if text.lower() in self.choices:
                return text.lower()
        elif value is not None and not isinstance(value, dict):
            return text
        raise InputError(f"{self.key} must be {self.allowed}, not '{text[:80]}'")

    @property
    def allowed(self) -> str:
        """In words."""
        if self.limits:
            kind = "a whole number" if isinstance(self.default, int) else "a number"
            return f"{kind} from {self.limits[0]:g} to {self.limits[1]:g}"
        if self.choices:
            return "one of " + ", ".join(self.choices)
        return "true or false" if isinstance(self.default, bool) else "text"


def setting(
    default: object,
    description: str,
    limits: tuple[float, float] | None = None,
    choices: tuple[str, ...] = (),
    live: bool = False,
) -> Any:
    """A dataclass field that is a setting."""
    return field(
        default=default,
        metadata={"description": description, "limits": limits, "choices": choices, "live": live},
    )


def numbers(key: str, text: str) -> list[float]:
    """The value of a setting that holds a list."""
    try:
        values = [float(item) for item in re.findall(r"[^\s,;()\[\]]+", text)]
    except ValueError:
        values = [nan]
    if not all(map(isfinite, values)):
        raise InputError(f"{key} must be a list of numbers, not '{text[:80]}'")
    return values


def specs(group: Any, prefix: str = "") -> dict[str, Spec]:
    """Every setting in a dataclass and those nested in it, by dotted key."""
    found: dict[str, Spec] = {}
    for item in fields(group):
        key = prefix + item.name
        if is_dataclass(item.type):
            found |= specs(item.type, key + ".")
        elif item.metadata:
            found[key] = Spec(key, item.default, **item.metadata)
    return found
