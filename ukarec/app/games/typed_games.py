"""A game as the fields of a form: typed in from nothing, or corrected."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from pydantic import ValidationError

from ukarec.formats.dates import parse_date
from ukarec.formats.sheets.cells import split_pair
from ukarec.model import limits
from ukarec.model.errors import UkarecError, quoted
from ukarec.model.names import guest_in, is_bye, look_alike, name_key, tidy_name
from ukarec.model.record import Game, Hand, Player, Team
from ukarec.model.rules import Rules
from ukarec.replayer.game import Replay

_GUEST, _UNKNOWN = " (guest)", "?"
_TEXTS = ("event", "round", "table", "notes")
_YES = "yes"
_NOT_A_BYE = "Bye is not a player. Name only the first side, and choose “A bye” for how it ended."


class FieldsError(UkarecError):
    """What is wrong, by the name of the field. The name "" is for the game as a whole."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()))
        self.problems = problems


def is_a_members_name(text: str) -> bool:
    """False of what stands for a guest, a bye or nobody known."""
    return not (text == _UNKNOWN or guest_in(text) or is_bye(text))


def blank_game(rules: Rules) -> Game:
    return Game(rules=rules, players=dict.fromkeys(rules.seats), seats_known=False)


def endings(game: Game, names: Mapping[str, str]) -> list[tuple[str, str]]:
    """The choices for the field `ended`, in words that call the sides by `names`."""
    choices = {"": "Played out", "time": "Called on time"}
    choices |= {f"forfeit {side}": f"{name} won by forfeit" for side, name in names.items()}
    choices |= {f"reported {side}": f"{name} won; score not kept" for side, name in names.items()}
    if not game.hands:
        choices |= {"bye": "A bye", "tally": "Opponents not known"}
    reason, _, winner = (ended := _ending(game)).partition(" ")
    choices.setdefault(ended, reason.capitalize() + (f", won by {names[winner]}" if winner else ""))
    return list(choices.items())


def _ending(game: Game) -> str:
    if not game.result:
        return "" if game.kind == "game" else game.kind
    return "time" if game.result.reason == "time" else f"{game.result.reason} {game.result.winner or ''}".strip()


def has_editable_summary(hand: Hand) -> bool:
    """Where there are moves, they say who made it and how it went."""
    return not (hand.moves or hand.gap or (hand.summary and hand.summary.outcome))


def _hand_fields(hand: Hand, sides: Iterable[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {} if hand.gap else {f"points-{side}": (hand.points or {}).get(side) for side in sides}
    if has_editable_summary(hand):
        fields |= {key: hand.summary and getattr(hand.summary, key) for key in ("maker", "trump", "tricks")}
        fields["alone"] = _YES if hand.summary and hand.summary.alone else ""
    return fields


def fields_of(game: Game) -> dict[str, str]:
    """Every field that `amended` reads, as it stands."""
    fields = {key: getattr(game, key) for key in ("date", *_TEXTS)} | {"ended": _ending(game)}
    for seat, player in game.players.items():
        is_guest = isinstance(player, Player) and player.guest
        fields[f"player-{seat}"] = (game.player_name(seat) or "") + _GUEST * is_guest
    for side in game.rules.sides:
        fields[f"score-{side}"] = (game.final_score or game.partial_score or {}).get(side)
        if game.teams and side in game.teams:
            fields[f"team-{side}"] = game.teams[side].name
    for number, hand in enumerate(game.hands, 1):
        fields |= {f"hand-{number}-{key}": value for key, value in _hand_fields(hand, game.rules.sides).items()}
    return {name: "" if value is None else str(value) for name, value in fields.items()}


def _points(text: str) -> int:
    digits = text.removeprefix("-")
    if not (digits.isdecimal() and len(digits) < 10 and int(digits) <= limits.POINTS):
        raise UkarecError(f"{quoted(text, 20)} is not a score. Type a whole number, such as 7.")
    return int(text)


def _text_of_at_most(most: int) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if len(text) > most:
            raise UkarecError(f"This is over {most:,} characters. Shorten it.")
        return text

    return checked


def _label(text: str) -> int | str:
    return int(text) if text.isascii() and text.isdigit() and len(text) < 10 else _name(text)


def _one_of(choices: Iterable[str]) -> Callable[[str], str]:
    def checked(text: str) -> str:
        if text not in choices:
            raise UkarecError(f"{quoted(text, 20)} is not one of the choices. Choose from the list.")
        return text

    return checked


_name, _text = _text_of_at_most(limits.NAME_CHARACTERS), _text_of_at_most(limits.TEXT_CHARACTERS)


class _Amendment:
    """Only a field that was changed touches the record, so whatever a form cannot show is kept."""

    def __init__(self, game: Game, typed: Mapping[str, str], date_order: str | None) -> None:
        before = fields_of(game)
        self.game, self.record, self.date_order = game, game.to_dict(), date_order
        self.typed = {name: typed.get(name, "").replace("\r\n", "\n").strip() for name in before}
        self.changed = {name for name, text in self.typed.items() if text.split() != before[name].split()}
        self.problems: dict[str, str] = {}

    def value(self, name: str, parse: Callable[[str], Any]) -> Any:
        try:
            return parse(self.typed[name]) if self.typed[name] else None
        except UkarecError as error:
            self.problems[name] = str(error)
            return None

    def put(self, part: dict[str, Any], key: str, name: str, parse: Callable[[str], Any]) -> None:
        if name in self.changed:
            part[key] = self.value(name, parse)

    def heading(self) -> None:
        self.put(self.record, "date", "date", lambda text: parse_date(text, self.date_order))
        for key in _TEXTS:
            self.put(self.record, key, key, _label if key in ("round", "table") else _text)
        for side, team in self.record.get("teams", {}).items():
            self.put(team, "name", f"team-{side}", _name)

    def players(self) -> None:
        seen = set()
        for seat, was in self.game.players.items():
            field = f"player-{seat}"
            text = tidy_name(self.value(field, _name) or "")
            if field in self.changed:
                self.record["players"][seat] = _player(text, was)
                if is_bye(text):
                    self.problems[field] = _NOT_A_BYE
            who = (name_key(text), was.id if isinstance(was, Player) and field not in self.changed else None)
            if (
                text
                and is_a_members_name(text)
                and who in seen
                and any(one.startswith("player") for one in self.changed)
            ):
                self.problems[field] = f"{text} is in this game twice. If there are two, add an initial."
            seen.add(who)

    def outcome(self) -> None:
        sides = self.game.rules.sides
        if not self.changed & {"ended", *(f"score-{side}" for side in sides)}:
            return
        score = {side: points for side in sides if (points := self.value(f"score-{side}", _points)) is not None}
        if "ended" in self.changed:
            ended = self.value("ended", _one_of(dict(endings(self.game, {side: side for side in sides})))) or ""
            reason, _, winner = ended.partition(" ")
            is_kind = reason in ("bye", "tally")
            self.record["kind"] = reason if is_kind else "game"
            self.record["result"] = {"reason": reason, "winner": winner or None} if reason and not is_kind else None
        is_game = self.record.get("kind", "game") == "game"
        is_whole = is_game and len(score) == len(sides)
        self.record["final_score"], self.record["partial_score"] = (score, None) if is_whole else (None, score or None)
        needs_score = bool(score) if self.game.hands else self.typed["ended"] in ("", "time")
        for side in sides if needs_score else ():
            if side not in score:
                self.problems.setdefault(f"score-{side}", "Type this side's score, or say how the game ended.")

    def hands(self) -> None:
        rules = self.game.rules
        parsers = {"maker": _one_of(rules.seats), "trump": str, "alone": bool, "tricks": _tricks}
        for number, hand in enumerate(self.record.get("hands", ()), 1):
            for key, parse in parsers.items():
                if (name := f"hand-{number}-{key}") in self.changed:
                    value = self.value(name, parse)
                    hand.setdefault("summary", {})[key] = bool(value) if key == "alone" else value
            names = {side: f"hand-{number}-points-{side}" for side in rules.sides}
            if self.changed.intersection(names.values()):
                points = {side: self.value(name, _points) for side, name in names.items()}
                hand["points"] = {side: value for side, value in points.items() if value is not None} or None


def _tricks(text: str) -> int:
    return int(_one_of([str(count) for count in range(6)])(text))


def _player(text: str, was: str | Player | None) -> str | dict[str, Any] | None:
    if text in ("", _UNKNOWN):
        return None
    if guest := guest_in(text):
        return {"name": guest, "guest": True}
    # An id stays with a spelling that is put right, but not with another person.
    return {"name": text, "id": was.id} if isinstance(was, Player) and was.id and look_alike(was.name, text) else text


def amended(game: Game, typed: Mapping[str, str], date_order: str | None = None) -> Game:
    """The game with these values of its `fields_of`. Raises FieldsError."""
    amendment = _Amendment(game, typed, date_order)
    for part in (amendment.heading, amendment.players, amendment.outcome, amendment.hands):
        part()
    if amendment.problems:
        raise FieldsError(amendment.problems)
    try:
        game = Game.model_validate(amendment.record)
    except ValidationError as error:
        first = error.errors()[0]
        raise FieldsError({"": str(first.get("ctx", {}).get("error", first["msg"]))}) from None
    touches_score = any(name.startswith(("ended", "score", "hand")) for name in amendment.changed)
    if game.result and game.result.reason == "time" and touches_score:
        score = Replay(game).score
        leaders = [side for side, points in score.items() if points == max(score.values())]
        game.result.winner = leaders[0] if len(leaders) == 1 else None
    return game


def _side_fields(side: str, typed: Mapping[str, str], teams: Mapping[str, str]) -> dict[str, str]:
    """A side's first box may hold the whole side, as a sheet's cell does: `Ann & Bob`, or one of the club's teams."""
    fields = [f"player-{seat}" for seat in side]
    first, *rest = names = [typed.get(field, "").strip() for field in fields]
    if name_key(first) in teams and set(rest) <= {"", _UNKNOWN}:
        return dict.fromkeys(fields, _UNKNOWN) | {f"team-{side}": teams[name_key(first)]}
    if rest and not any(rest) and len(first) <= limits.NAME_CHARACTERS and len(split_pair(first)) == len(side):
        names = split_pair(first)
    return dict(zip(fields, names, strict=True))


def _omissions(rules: Rules, typed: Mapping[str, str]) -> dict[str, str]:
    ended, problems = typed.get("ended", ""), {}
    names = {side: [typed[f"player-{seat}"] for seat in side] for side in rules.sides}
    scores = {side: typed.get(f"score-{side}", "").strip() for side in rules.sides}
    if ended in ("bye", "tally"):
        first, *others = rules.sides
        if not any(names[first]):
            problems[f"player-{first[0]}"] = "Type who it was here, on the first side."
        if ended == "tally" and not scores[first]:
            problems[f"score-{first}"] = "Type the points that they scored."
        if any(scores[side] or any(names[side]) for side in others):
            problems["ended"] = "This has no opponents. Fill in only the first side, or choose another ending."
    else:
        empty = (seat for seat in rules.seats if not typed[f"player-{seat}"])
        problems |= {f"player-{seat}": f"Type a name, or {_UNKNOWN} if nobody knows." for seat in empty}
        if not (ended or any(scores.values())):
            problems |= {f"score-{side}": "Type this side's score, or say how the game ended." for side in scores}
    return problems


def new_game(rules: Rules, typed: Mapping[str, str], date_order: str | None = None, teams: Iterable[str] = ()) -> Game:
    """A result typed from nothing, which must say who played and how it went. Raises FieldsError."""
    fields, blank, by_key = dict(typed), blank_game(rules), {name_key(team): team for team in teams}
    for side in rules.sides:
        fields |= _side_fields(side, typed, by_key)
    if bye := next((seat for seat in rules.seats if is_bye(fields[f"player-{seat}"])), None):
        # Its empty boxes are then no slips.
        raise FieldsError({f"player-{bye}": _NOT_A_BYE})
    blank.teams = {side: Team(name=name) for side in rules.sides if (name := fields.get(f"team-{side}"))} or None
    problems = _omissions(rules, fields)
    named = {side: team.name for side, team in (blank.teams or {}).items()}
    if len(set(named.values())) < len(named):
        problems[f"player-{list(named)[-1][0]}"] = "This team is on both sides. Correct one."
    try:
        game = amended(blank, fields, date_order)
    except FieldsError as error:
        raise FieldsError(problems | error.problems) from None
    if problems:
        raise FieldsError(problems)
    return game


def _faults(game: Game) -> Iterator[str]:
    replay = Replay(game)
    yield from (finding.message for finding in replay.findings if finding.severity != "note")
    if game.kind == "game" and game.rules.target and not replay.finished:
        yield f"Nobody has reached {game.rules.target}, so this counts as unfinished, with no winner."


def cautions(game: Game, roster: Iterable[str], before: Game | None = None) -> list[str]:
    """What a careful secretary would look at twice. It may be so all the same. Nothing true `before` is repeated."""
    known = {name_key(name): name for name in roster}
    old = set(_faults(before)) if before else set()
    found = [fault for fault in _faults(game) if fault not in old]
    for seat, player in game.players.items():
        name = game.player_name(seat)
        is_new = name and name_key(name) not in known and not (isinstance(player, Player) and player.guest)
        if not (name and is_new):
            continue
        if "," not in name and split_pair(name)[1:]:
            found.append(f"{name} would be one new player. If they are two, give each a box.")
        elif alike := next((other for other in known.values() if look_alike(name, other)), None):
            found.append(f"{name} would be a new player. Did you mean {alike}?")
    return found
