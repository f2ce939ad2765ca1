"""Read and write ukarec's own JSON."""

import json
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.json import text as json_text
from ukarec.formats.json.text import Document
from ukarec.formats.source import Source, Unreadable
from ukarec.model import limits
from ukarec.model.findings import Finding, malformed
from ukarec.model.record import Game

_WIDTH = 118
# A longer record goes straight to `diagnose`, which stops at the first few errors.
_QUICK_CHARACTERS = 100_000


def recognises(source: Source, options: ReadOptions) -> bool:
    """Whether the source starts as JSON or JSON Lines does."""
    head = source.head.lstrip()
    return (head.startswith(("{", "[")) and not head[1:2].isalpha()) or json_text.is_json_lines(head)


def readable_documents(source: Source) -> Iterator[Document]:
    """The source's documents, until so many in a row are not objects that the rest is surely not games."""
    run = 0
    for document in json_text.documents(source):
        run = 0 if '"version"' in document.text else run + 1
        if run > limits.UNREADABLE_LINES_IN_A_ROW:
            raise Unreadable(
                f"Past the limit of {limits.UNREADABLE_LINES_IN_A_ROW:,} entries in a row that are not games, "
                "so nothing after this line was read. Check that this is the right file.",
                document.line,
            )
        yield document


def read_document(document: Document, options: ReadOptions) -> list[Entry]:
    """The games in one JSON value: a ukarec record, or an EGN game or match."""
    text = document.text
    if len(text) <= _QUICK_CHARACTERS and not (options.strict or options.force_rules):
        try:
            data = json_text.parse(text)
            game = Game.model_validate(data)
        except ValueError:
            pass  # Explained below.
        else:
            if "format" in data and "version" in data:
                return [Entry(game, [], document.line, text, partial(_locate, document))]
    try:
        data = json_text.load(document)
    except Unreadable as error:
        if isinstance(error, json_text.NotJson) and len(parts := json_text.run_together(document)) > 1:
            return [entry for part in parts for entry in read_document(part, options)]
        return [Entry(None, [malformed(str(error), error.line)], document.line, text[: limits.TEXT_CHARACTERS])]
    if isinstance(data, dict) and ("fileType" in data or "file_type" in data):
        from ukarec.formats.egn import reader as egn

        return egn.read_data(data, document, options)
    return [_diagnosed_entry(data, document, options)]


def _diagnosed_entry(data: Any, document: Document, options: ReadOptions) -> Entry:
    from ukarec.formats.json.diagnose import diagnose

    game, problems = diagnose(data, options, len(document.text) > _QUICK_CHARACTERS)
    findings = [
        Finding("malformed", "error", problem.text, *_hand_and_move(problem.path), line=document.line_of(problem.path))
        for problem in problems
    ]
    states_rules = not isinstance(data, dict) or "rules" in data
    return Entry(game, findings, document.line, document.text, partial(_locate, document), states_rules)


def _hand_and_move(path: json_text.Path) -> tuple[int | None, int | None]:
    def number(place: int, key: str) -> int | None:
        index = path[place + 1] if len(path) > place + 1 and path[place] == key else None
        return index + 1 if isinstance(index, int) else None

    return number(0, "hands"), number(2, "moves")


def _locate(document: Document, finding: Finding) -> Place:
    keys = {"wrong_points": "points", "wrong_tricks": "summary", "wrong_dealer": "dealer"}
    if finding.hand is None:
        return Place(document.line_of(["final_score"]))
    within: list[str | int] = ["moves", finding.move - 1] if finding.move else [keys.get(finding.code, "")]
    return Place(document.line_of(["hands", finding.hand - 1, *within]))


def json_line(game: Game) -> str:
    """The canonical record on one line."""
    return json.dumps(game.to_dict(), ensure_ascii=False, separators=(",", ":"))


def json_pieces(games: Iterable[Game]) -> Iterator[str]:
    """Canonical JSON laid out for reading: one game as an object, any other number as an array."""
    games = iter(games)
    first, second = next(games, None), next(games, None)
    if first is None or second is None:
        yield _laid_out(first.to_dict(), "") + "\n" if first else "[]\n"
        return
    yield f"[\n  {_laid_out(first.to_dict(), '  ')},\n  {_laid_out(second.to_dict(), '  ')}"
    for game in games:
        yield ",\n  " + _laid_out(game.to_dict(), "  ")
    yield "\n]\n"


def _laid_out(value: Any, indent: str, key: str = "") -> str:
    """Short values stay on one line, and moves go a trick to a line, so that a line number means something."""
    flat, inner = json.dumps(value, ensure_ascii=False), indent + "  "
    if (
        not value
        or not isinstance(value, dict | list)
        or (key not in ("", "moves") and len(inner + key + flat) < _WIDTH - 3)
    ):
        return flat
    if isinstance(value, dict):
        rows = [
            f"{json.dumps(name, ensure_ascii=False)}: {_laid_out(item, inner, name)}" for name, item in value.items()
        ]
    elif key == "moves" and all(isinstance(item, str) for item in value):
        rows = [json.dumps(row, ensure_ascii=False)[1:-1] for row in _rows_of_moves(value)]
    else:
        rows = [_laid_out(item, inner, "" if key == "hands" else key) for item in value]
    return f"{flat[0]}\n{inner}" + f",\n{inner}".join(rows) + f"\n{indent}{flat[-1]}"


def _rows_of_moves(moves: list[str]) -> list[list[str]]:
    rows: list[list[str]] = []
    for move in moves:
        last = rows[-1] if rows else []
        if last and (" play " in move) == (" play " in last[0]) and all(move[:1] != other[:1] for other in last):
            last.append(move)
        else:
            rows.append([move])
    return rows
