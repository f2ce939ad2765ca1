"""Read and write ukarec's own JSON."""

import json
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import Any

from pydantic import ValidationError

from ukarec import limits
from ukarec.findings import Finding, malformed
from ukarec.formats import json_text
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.json_text import Document
from ukarec.formats.source import Source, Unreadable
from ukarec.record import Game

_REQUIRED = ("format", "version")
_USUAL_HAND_KEYS = {"dealer", "turn_up", "deal", "kitty", "moves", "points"}
_WIDTH = 118
# A longer record goes straight to the careful reader, which stops at the first few errors.
_QUICK_CHARACTERS = 100_000


def recognises(source: Source, options: ReadOptions) -> bool:
    head = source.head.lstrip()
    return (head.startswith(("{", "[")) and not head[1:2].isalpha()) or json_text.is_json_lines(head)


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for document in readable_documents(source):
        yield from read_document(document, options)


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
            game = Game.model_validate_json(text)
        except ValidationError:
            pass
        else:
            if game.model_fields_set.issuperset(_REQUIRED) and _has_no_repeated_key(text, game):
                return [Entry(game, [], document.line, text, partial(_locate, document))]
    try:
        data = json_text.load(document)
    except Unreadable as error:
        if isinstance(error, json_text.NotJson) and len(parts := json_text.run_together(document)) > 1:
            return [entry for part in parts for entry in read_document(part, options)]
        return [Entry(None, [malformed(str(error), error.line)], document.line, text[: limits.TEXT_CHARACTERS])]
    if isinstance(data, dict) and ("fileType" in data or "file_type" in data):
        from ukarec.formats import egn

        return egn.read_data(data, document, options)
    return [_read_carefully(data, document, options)]


def _has_no_repeated_key(text: str, game: Game) -> bool:
    """A cheap proof: pydantic keeps the last of two equal keys, and each key has a colon. False proves nothing."""
    keys = len(game.__pydantic_fields_set__) + len(game.start_score or ()) + len(game.final_score or ())
    for player in game.players.values():
        keys += 1 if player is None or isinstance(player, str) else 1 + len(player.model_fields_set)
    for hand in game.hands:
        written = hand.__pydantic_fields_set__
        keys += len(written) + len(hand.deal) + len(hand.points or ())
        if not written <= _USUAL_HAND_KEYS:
            keys += len(hand.summary.model_fields_set if hand.summary else ()) + len(hand.score_after or ())
            keys += keys_in(hand.extra)
    start = text.find('"rules"')
    in_rules = _keys_in_rules(text[start : text.find("}", start)])
    if not in_rules or '"rules"' in text[start + 1 :]:
        return False
    in_date = game.date.count(":") if game.date and game.date in text else 0
    return text.count(":") == keys + keys_in(game.extra) + in_rules + in_date


@lru_cache(maxsize=64)
def _keys_in_rules(text: str) -> int:
    """The rules are parsed to a value that forgets how it was written, so their different keys are counted here."""
    if "\\" in text or not text.partition(":")[2].lstrip().startswith("{"):
        return 0
    return len({part.rpartition(",")[2].rpartition("{")[2].strip() for part in text.split(":")[1:-1]})


def keys_in(value: Any) -> int:
    if isinstance(value, dict):
        return len(value) + sum(map(keys_in, value.values()))
    return sum(map(keys_in, value)) if isinstance(value, list) else 0


def _read_carefully(data: Any, document: Document, options: ReadOptions) -> Entry:
    from ukarec.formats.diagnose import diagnose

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
