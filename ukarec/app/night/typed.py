"""What a phone sends, as text by field name, and the ways in which it can be refused."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from ukarec.model.errors import UkarecError, quoted


class FieldError(UkarecError):
    """Something wrong in one field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class ConflictError(UkarecError):
    """The entry is sound, but the game is no longer as its sender saw it, or is not theirs to change."""


class Typed(dict[str, str]):
    """A field that was not sent is empty."""

    def __missing__(self, name: str) -> str:
        return ""

    def choice(self, name: str, choices: Collection[str], problem: str) -> str:
        if self[name] not in choices:
            raise FieldError(name, problem)
        return self[name]

    def whole(self, name: str, least: int, most: int) -> int:
        text = self[name].strip()
        if text.isdecimal() and len(text) < 10 and least <= int(text) <= most:
            return int(text)
        found = f"{quoted(text, 20)} will not do. " if text else ""
        raise FieldError(name, f"{found}Give a whole number from {least:,} to {most:,}.")

    def text(self, name: str, most: int) -> str:
        if len(text := self[name].strip()) > most:
            raise FieldError(name, f"That is past the limit of {most:,} characters. Shorten it.")
        return text


@contextmanager
def about(field: str) -> Iterator[None]:
    """Bad input met in the block is this field's."""
    try:
        yield
    except UkarecError as error:
        raise FieldError(field, str(error)) from None
