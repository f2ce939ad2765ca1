"""Read Euchre Game Notation 1.0 to 1.4, and its match files."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from ukarec.formats.egn import shape
from ukarec.formats.egn.deal import DealReader, Path
from ukarec.formats.egn.shape import GAME_TYPE, MATCH_TYPE, EgnGame, EgnPlayer, Match, MatchGame, Metadata, Ruleset
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.json.text import Document
from ukarec.model import limits
from ukarec.model.cards import COMPASS, SUITS
from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.findings import Finding, malformed
from ukarec.model.problems import Problem, crowded_objects, problems_in
from ukarec.model.record import Game
from ukarec.model.rules import Rules

_M = TypeVar("_M", bound=BaseModel)
_UNPACK = "Run EGN's own egn-convert twice, from this file to an .egnb and from that to a new .egn."
#: What to do with EGN's binary files, by their names' endings.
BINARY_FILES = {
    ".egnb": "This is binary EGN. EGN's own egn-convert turns it into a plain .egn file, which ukarec reads.",
    ".emnb": "This is a binary EGN match, which egn-convert cannot read either. Ask for the .emn or .egn files.",
}


class _Refused(Exception):
    def __init__(self, *problems: Problem) -> None:
        self.problems = problems


@contextmanager
def _at(*path: str | int) -> Iterator[None]:
    try:
        yield
    except UkarecError as error:
        raise _Refused(Problem(path, str(error))) from None


def _parsed(model: type[_M], data: Any, path: Path) -> _M:
    if crowded := next(crowded_objects(data, shape.FREE_KEYS, path), None):
        raise _Refused(crowded)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise _Refused(*(Problem((*path, *at), message) for at, message in problems_in(error, model))) from None


def _check_version(data: dict[str, Any], newest: int, path: Path) -> None:
    version = data.get("version")
    if isinstance(version, str) and not re.fullmatch(rf"1\.[0-{newest}](\.\d+)?", version.strip()):
        known = f"1.0 to 1.{newest}" if newest else "1.0"
        message = f"This is version {quoted(version)}, and ukarec reads {known}. Look for a newer ukarec."
        raise _Refused(Problem((*path, "version"), message))


def _unread(refusal: _Refused, document: Document) -> Entry:
    findings = [malformed(problem.text, document.line_of(problem.path)) for problem in refusal.problems]
    return Entry(None, findings, document.line, format="egn")


def read_data(data: dict[str, Any], document: Document, options: ReadOptions) -> list[Entry]:
    """The games of a parsed EGN or EMN document."""
    try:
        kind = data.get("fileType", data.get("file_type"))
        if kind == MATCH_TYPE:
            return _read_match(data, document, options)
        if kind != GAME_TYPE:
            message = f'Found {quoted(kind)}, but expected "{GAME_TYPE}" or "{MATCH_TYPE}".'
            raise _Refused(Problem(("fileType",), message))
        return [_read_game(data, document, (), options)]
    except _Refused as refusal:
        return [_unread(refusal, document)]


def _read_match(data: dict[str, Any], document: Document, options: ReadOptions) -> list[Entry]:
    _check_version(data, 0, ())
    match = _parsed(Match, data, ())
    by_id = {player.id: player for player in match.metadata.players}
    if len(by_id) < len(match.metadata.players):
        raise _Refused(Problem(("metadata", "players"), "Two players have the same id. Give each their own."))
    about = match.model_dump(include={"matchFormat", "result"}, exclude_none=True)
    about |= match.metadata.model_dump(exclude={"players"}, exclude_none=True)
    if len(str(about)) > limits.MATCH_DETAIL_CHARACTERS:
        message = f"The match's details are past the limit of {limits.MATCH_DETAIL_CHARACTERS:,} characters. Cut them."
        raise _Refused(Problem(("metadata",), message))
    entries = []
    for index, written in enumerate(match.games):
        try:
            game = _parsed(MatchGame, written, ("games", index))
            if (stranger := next((key for key in game.players if key not in by_id), None)) is not None:
                message = f"No player in the match's metadata has the id {quoted(stranger)}. Add one."
                raise _Refused(Problem(("games", index, "players"), message))
            # A match's ids number its own players only, so they identify nobody outside it.
            players = [by_id[key].model_copy(update={"id": None}) for key in game.players]
            entries.append(_read_game(game.gameData, document, ("games", index, "gameData"), options, players, about))
        except _Refused as refusal:
            entries.append(_unread(refusal, document))
    return entries


def rules_of(ruleset: Ruleset) -> Rules:
    """An EGN ruleset as ukarec's rules. One that they cannot express is refused by name."""
    for key in ("farmers", "fast_break", "four_trick_tokens"):
        if getattr(ruleset, key):
            raise UkarecError(f"ukarec cannot express the EGN rule {key}. If it never came into this game, remove it.")
    if ruleset.num_players != 4:
        raise UkarecError("EGN defines no teams or scoring unless num_players is 4. Write the game as a ukarec log.")
    if ruleset.min_rank not in (7, 8, 9):
        raise UkarecError(f"ukarec cannot express min_rank {ruleset.min_rank}. Its decks start at 7, 8 or 9.")
    return Rules.of(
        "euchre",
        deck=len(SUITS) * (15 - ruleset.min_rank),
        joker=ruleset.joker,
        all_pass="stick" if ruleset.std else "redeal_next",
        discard_turn_up=True,
        partner_order_alone=ruleset.canadian,
        loner_lead=ruleset.loner_lead.lower(),
        defend_alone="vs_loner" if ruleset.defend_alone else "off",
        farmer="mixed" if ruleset.go_under else "off",
        partners_best=ruleset.partners_best,
        no_trump=ruleset.allow_no_trump,
        deals=ruleset.num_deals or None,
        target=None if ruleset.num_deals else ruleset.winning_score or None,
        score_alone=[-ruleset.loner_euchred_score] * 3 + [1, 1, ruleset.loner_march_score],
    )


def _prepared(data: dict[str, Any], path: Path) -> dict[str, Any]:
    """The game in version 1.4's spelling, with every player an object."""
    modern: dict[str, Any] = shape.modernised(data)
    deals, metadata = modern.get("deals"), modern.get("metadata")
    for index, deal in enumerate(deals if isinstance(deals, list) else ()):
        if isinstance(deal, str):
            raise _Refused(Problem((*path, "deals", index), f"This deal is a packed string. {_UNPACK}"))
    if isinstance(metadata, dict) and isinstance(metadata.get("players"), list):
        metadata["players"] = [
            {"name": player} if isinstance(player, str) else player for player in metadata["players"]
        ]
    return modern


def _score(pair: list[int] | None, path: Path) -> dict[str, int] | None:
    if pair and len(pair) == 1:
        raise _Refused(Problem(path, "Only one side's score is given. Write both, such as [4, 9]."))
    return {"NS": pair[0], "EW": pair[1]} if pair else None


def _heading(
    about: Metadata, path: Path, players: list[EgnPlayer] | None, match: dict[str, Any] | None
) -> dict[str, Any]:
    """The record's keys other than its rules and hands. A match's list of players overrides the game's own."""
    seated = dict(zip(COMPASS, players or about.players, strict=False))
    for seat, own in zip(COMPASS, about.players if players else (), strict=False):
        if own.name == seated[seat].name:
            seated[seat].id = own.id
    start = _score(about.initialScore, (*path, "initialScore"))
    ids = {seat: player.playerIds for seat, player in seated.items() if player.playerIds}
    kept = {key: value for key, value in (("playerIds", ids), ("match", match)) if value}
    date = about.date and re.sub(r"(:[0-9.]+[+-][0-9]{2})$", r"\1:00", about.date)  # A zone such as +05.
    texts = {"id": about.gameId, "event": about.title, "notes": about.description, "date": date}
    return {key: text or None for key, text in texts.items()} | {
        "players": dict.fromkeys(COMPASS)
        | {seat: {"name": one.name, "id": one.id} if one.id else one.name or None for seat, one in seated.items()},
        "start_score": start if start and any(start.values()) else None,
        "final_score": _score(about.finalScore, (*path, "finalScore")),
        "extra": {"egn": kept} if kept else None,
    }


def _read_game(
    data: dict[str, Any],
    document: Document,
    path: Path,
    options: ReadOptions,
    players: list[EgnPlayer] | None = None,
    match: dict[str, Any] | None = None,
) -> Entry:
    _check_version(data, 4, path)
    egn = _parsed(EgnGame, _prepared(data, path), path)
    with _at(*path, "metadata", "ruleset"):
        rules = options.rules_for(rules_of(egn.metadata.ruleset))
        if rules.seats != COMPASS:
            raise UkarecError("An EGN game has four players. Use rules for four.")
    readers = []
    for index, deal in enumerate(egn.deals):
        with _at(*path, "deals", index):
            readers.append(DealReader(deal, rules, index + 1))
    record = _heading(egn.metadata, (*path, "metadata"), players, match)
    record |= {"rules": rules, "hands": [reader.hand for reader in readers]}

    def locate(finding: Finding) -> Place:
        if finding.hand is None:
            return Place(document.line_of((*path, "metadata", "finalScore")))
        within = readers[finding.hand - 1].paths.get(finding.move or 0, ())
        return Place(document.line_of((*path, "deals", finding.hand - 1, *within)))

    try:
        game = Game.model_validate(record)
    except ValidationError as error:
        raise _Refused(*(Problem((*path, "metadata"), problem.text) for problem in problems_in(error, Game))) from None
    text = json.dumps(data, ensure_ascii=False) if path else document.text
    findings = [finding for reader in readers for finding in reader.findings]
    if unseated := [one.name for one in egn.metadata.players[len(COMPASS) :] if one.name]:
        message = f"Four play, so the names after the fourth are left out: {listed(map(quoted, unseated))}."
        findings.append(Finding("not_read", "note", message, line=document.line_of((*path, "metadata", "players"))))
    return Entry(game, findings, document.line_of(path), text, locate, format="egn")
