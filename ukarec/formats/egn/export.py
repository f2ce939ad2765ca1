"""Write a game as Euchre Game Notation 1.4, or several as a match."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ukarec.engine.auction import THROW_IN_RULES
from ukarec.formats.egn.export_deal import TEXT_CHARACTERS, egn_deal
from ukarec.formats.egn.reader import rules_of
from ukarec.formats.egn.shape import GAME_TYPE, MATCH_TYPE, Ruleset
from ukarec.formats.losses import Losses
from ukarec.model import limits
from ukarec.model.cards import COMPASS, SUITS
from ukarec.model.errors import Suggestion, UkarecError
from ukarec.model.names import name_key
from ukarec.model.record import Game, Player
from ukarec.model.rules import KEYS, Rules, setting_text
from ukarec.replayer.game import Replay
from ukarec.replayer.hand import HandReplay

_MOST_DEALS = 100
_NAME_CHARACTERS, _TITLE_CHARACTERS = 64, 128
_MATCH_METADATA = ("matchId", "title", "description", "date", "matchFormat")
_LIST_OF_SCALARS = re.compile(r"\[\n +([^\[\]{}]*?)\n *\]")


def egn_pieces(games: Iterable[Game], warn: Callable[[str], None]) -> Iterator[str]:
    """One game as EGN, or several as an EMN match. `warn` is told what is lost."""
    losses, written, matches = Losses("EGN"), [], []
    for game in games:
        lost: set[str] = set()
        if game.kind != "game":
            lost.add(f"a {game.kind}, so it is left out")
        elif game.rules.seats == COMPASS:
            written.append(_game(game, lost))
            matches.append(_kept(game, "match"))
        else:
            lost.add("a game of two, three or six players, so it is left out")
        losses.add_game(lost)
        if len(written) > limits.GAMES_IN_A_MATCH:
            raise UkarecError(f"A match is limited to {limits.GAMES_IN_A_MATCH:,} games. Export fewer, or use jsonl.")
    if not written:
        message = "EGN holds only games of four players, and there are none. Choose another format."
        raise UkarecError(message, suggestion=Suggestion("to", ("json", "log")))
    about = matches[0] if len(written) > 1 and all(match == matches[0] for match in matches) else {}
    text = json.dumps(_match(written, about) if len(written) > 1 else written[0], ensure_ascii=False, indent=2)
    text = _LIST_OF_SCALARS.sub(lambda found: "[" + re.sub(r"\n +", " ", found[1]) + "]", text)
    losses.report(warn)
    if any(match and (not about or "result" in match) for match in matches):
        warn("The result or details of the match that these games came from are not written.")
    if len(text) > limits.RECORD_CHARACTERS:
        warn(f"This match is past the {limits.RECORD_CHARACTERS:,} characters that ukarec reads. Export fewer games.")
    yield text + "\n"


def _kept(game: Game, key: str) -> dict[str, Any]:
    """What reading EGN put aside in `extra`."""
    kept = (game.extra or {}).get("egn")
    value = kept.get(key) if isinstance(kept, dict) else None
    return value if isinstance(value, dict) else {}


def _ruleset(rules: Rules, lost: set[str]) -> dict[str, Any]:
    always = {
        "std": rules.all_pass not in THROW_IN_RULES,
        "canadian": rules.partner_order_alone,
        "loner_lead": rules.loner_lead.upper(),
    }
    others = {
        "min_rank": 15 - rules.deck // len(SUITS),
        "loner_march_score": max(rules.score_alone[5], 0),
        "loner_euchred_score": max(-rules.score_alone[0], 0),
        "defend_alone": rules.defend_alone != "off",
        "partners_best": rules.partners_best,
        "go_under": rules.farmer != "off",
        "joker": rules.joker,
        "allow_no_trump": rules.no_trump,
    }
    end = {"num_deals": rules.deals} if rules.deals else {"winning_score": rules.target} if rules.target else {}
    ruleset = always | {key: value for key, value in others.items() if value != Ruleset.model_fields[key].default} | end
    ours, theirs = rules.settings(), rules_of(Ruleset.model_validate(ruleset)).settings()
    for key in KEYS:
        if ours[key] != theirs[key]:
            why = f", with its march of {rules.score[5]}" if key == "score" and rules.score[5] != 2 else ""
            lost.add(f"the rule {key}={setting_text(ours[key])}{why}")
    return ruleset


def _cut(text: str | None, most: int, what: str, lost: set[str]) -> str | None:
    if text and len(text) > most:
        lost.add(f"more than {most} characters of {what}")
    return text and text[:most]


def _player(game: Game, seat: str, lost: set[str]) -> str | dict[str, Any]:
    player = game.players[seat]
    name = _cut(game.player_name(seat), _NAME_CHARACTERS, "a name", lost) or ""
    identifier = _cut(player.id, _NAME_CHARACTERS, "an id", lost) if isinstance(player, Player) else None
    more = {
        key: value for key, value in (("id", identifier), ("playerIds", _kept(game, "playerIds").get(seat))) if value
    }
    return {"name": name, **more} if more else name


def _game(game: Game, lost: set[str]) -> dict[str, Any]:
    replay = Replay(game)
    hands = [hand for hand in replay.hands if hand.record.dealer]
    start = replay.score_before(hands[0].number) if hands else None
    final = game.final_score or (replay.score if replay.finished and replay.score_known else None)
    metadata = {
        "gameId": _cut(game.id, _NAME_CHARACTERS, "an id", lost),
        "title": _cut(game.event, _TITLE_CHARACTERS, "the event", lost),
        "description": _cut(game.notes, TEXT_CHARACTERS, "the game's notes", lost),
        "date": game.date and _date_and_time(game.date),
        "players": [_player(game, seat, lost) for seat in COMPASS],
        "initialScore": _pair(start or game.start_score or {}),
        "finalScore": final and _pair(final),
        "ruleset": _ruleset(game.rules, lost),
    }
    lost.update(kind for kind, present in _unheld(game).items() if present)
    deals = [
        egn_deal(hand.record, number, game.rules, lost, _remarks(hand, lost))
        for number, hand in enumerate(hands[:_MOST_DEALS])
    ]
    return {
        "fileType": GAME_TYPE,
        "version": "1.4",
        "metadata": {key: value for key, value in metadata.items() if value},
        "deals": deals,
    }


def _date_and_time(date: str) -> str:
    """EGN needs a time, and with a zone it needs the seconds."""
    return re.sub(r"(T..:..)(?=[Z+-])", r"\1:00", date) if "T" in date else date + "T00:00"


def _unheld(game: Game) -> dict[str, object]:
    """Each part of a game that EGN has no place for, and whether this game has it."""
    return {
        "the venue": game.venue,
        "the section": game.section,
        "deductions": game.adjustments,
        "the round": game.round is not None,
        "the table": game.table is not None,
        "the game's number": game.game_number is not None,
        "teams": game.teams,
        "that a player is a guest": any(isinstance(one, Player) and one.guest for one in game.players.values()),
        "a score written for one side only": game.partial_score,
        "a tally of loners": game.loners,
        "a result by time, forfeit or ruling": game.result,
        "that the seating is unknown": not game.seats_known,
        "extra data": (game.extra or {}).keys() - {"egn"} or any(hand.extra for hand in game.hands),
        "what a referee found on the table": any(hand.inspection for hand in game.hands),
        "gaps": any(hand.gap for hand in game.hands),
        "a hand with no dealer, so it is left out": any(not (hand.dealer or hand.gap) for hand in game.hands),
        f"more than {_MOST_DEALS} hands in a game": sum(bool(hand.dealer) for hand in game.hands) > _MOST_DEALS,
    }


def _pair(score: dict[str, int]) -> list[int]:
    return [score.get("NS", 0), score.get("EW", 0)]


def _remarks(hand: HandReplay, lost: set[str]) -> list[str]:
    """What EGN can keep of a hand's result only as comments."""
    record, remarks = hand.record, []
    if record.points is not None or record.score_after is not None:
        lost.add("the points as the table wrote them")
    if record.summary:
        lost.add("a hand's summary, other than as a comment")
        if hand.has_result and (not record.moves or hand.unplayed):
            remarks.append(f"Result: {hand.description}.")
    if record.ruling:
        lost.add("rulings and penalties, other than as comments")
        awarded = "-".join(map(str, _pair(record.ruling.points)))
        remarks.append(" ".join(filter(None, [f"Ruling: {awarded}.", record.ruling.reason])))
    return remarks


def _match(games: list[dict[str, Any]], about: dict[str, Any]) -> dict[str, Any]:
    players: dict[object, dict[str, Any]] = {}
    entries = []
    for index, game in enumerate(games):
        ids: list[str] = []
        for seat, written in enumerate(game["metadata"]["players"]):
            player = {"name": written} if isinstance(written, str) else written
            key: object = name_key(player["name"]), player.get("id")
            # A table needs four different ids, whatever its names are.
            if not player["name"] or (key in players and players[key]["id"] in ids):
                key = index, seat
            ids.append(players.setdefault(key, player | {"id": f"p-{len(players) + 1:02}"})["id"])
        entries.append({"gameIndex": index, "players": ids, "gameData": game})
    metadata = {key: about[key] for key in _MATCH_METADATA if key in about} | {"players": list(players.values())}
    return {"fileType": MATCH_TYPE, "version": "1.0", "metadata": metadata, "games": entries}
