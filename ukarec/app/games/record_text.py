"""A whole game as text that a person can edit, for what no form has a field for."""

from contextlib import suppress

from ukarec.app.reading.sources import Input, read_input
from ukarec.formats.entry import ReadOptions
from ukarec.formats.writing import pieces
from ukarec.model.errors import UkarecError
from ukarec.model.record import Game


def game_from_text(text: str, before: Game) -> Game:
    """The one game that a log or a JSON record holds. Text that states no rules keeps those of the game `before`."""
    entries = list(read_input(Input("the text", data=text.encode(errors="replace")), ReadOptions(before.rules)))
    for finding in (finding for entry in entries for finding in entry.findings):
        if finding.code == "malformed" or (finding.code == "not_read" and finding.severity != "note"):
            raise UkarecError(f"Line {finding.line}: {finding.message}" if finding.line else finding.message)
    if len(entries) != 1 or not entries[0].game:
        raise UkarecError("This must be one game, and no more. Add any other game as a file.")
    return entries[0].game


def editable_text(game: Game) -> str:
    """A text log, if that reads back as exactly this game; otherwise the JSON record."""
    with suppress(UkarecError):
        log = "".join(pieces([game], "log", lambda _: None))
        if game_from_text(log, game) == game:
            return log
    return "".join(pieces([game], "json", lambda _: None))
