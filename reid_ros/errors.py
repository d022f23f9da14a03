"""The one exception that users are meant to see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something the user supplied is wrong. The message is one line that names the cause."""

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split()))


def suggestion(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """The end of a message that offers the nearest known word, if one is near."""
    close = get_close_matches(word, list(known), 1, likeness)
    return f"; did you mean '{close[0]}'?" if close else ""
