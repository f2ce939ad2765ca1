"""Who sits where: the roster, guests, and putting wrong seats right."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import Field

from ukarec.app.club.members import enrol
from ukarec.app.club.naming import question_on_name
from ukarec.app.inputs import InputModel, InvalidValueError, ShortText, require_one_of
from ukarec.app.night.scorecard import Scorecard, glances_of
from ukarec.archive import filings
from ukarec.archive.connection import Archive
from ukarec.archive.members import Members, spelling_key
from ukarec.archive.nights import ClubNight
from ukarec.archive.people import People, people_in
from ukarec.engine.table import table_for
from ukarec.model.cards import SEAT_NUMBER
from ukarec.model.errors import listed
from ukarec.model.fields import Seat
from ukarec.model.names import NameKind, name_key, read_name
from ukarec.model.record import Hand, Player
from ukarec.model.rules import Rules

#: What is chosen for someone who is not on the roster. No name starts with a space.
GUEST, NEW_MEMBER = " guest", " new"
Seated = dict[str, str | Player | None]
Roster = dict[str, str | Player]


class SeatChoices(InputModel):
    #: A label from the roster, GUEST or NEW_MEMBER.
    player: dict[Seat, str] = Field(default_factory=dict)
    #: The names of the guests and new members.
    name: dict[Seat, ShortText] = Field(default_factory=dict)
    #: The new members who are said to be someone else than the member whom their name suggests.
    another: dict[Seat, bool] = Field(default_factory=dict)
    #: When seats are corrected, what the hands entered so far stay with.
    follow: Literal["players", "seats"] = "players"


def _labels_at(archive: Archive, people: People, card: Scorecard) -> dict[str, str]:
    """By seat, what each member at a table is called now."""
    filing = filings.of(archive, card.stored_as) if card.stored_as else filings.Filing(members=card.members)
    members = {seat: people.member_at(card.game, seat, filing) for seat in card.game.players}
    return {seat: people.members.label(member) for seat, member in members.items() if member}


def roster_of(archive: Archive, night: ClubNight, card: Scorecard | None = None) -> Roster:
    """The club's members by label, in order: those with a game, tonight's included, and those the secretary added.

    The players of a `card` are given as it writes them, though renamed since, unless another has taken that name.
    """
    tonight = [name for game in glances_of(archive, night.number) if game.stored_as is None for name in game.members]
    people = people_in(archive)
    joined = {name_key(spelling): name for spelling, name in people.members.aliases().items()}
    found: dict[str, tuple[str, str | Player]] = {}
    for person in people:
        name = person.label.removesuffix(f" ({person.id})")
        found[name_key(person.label)] = person.label, Player(name=name, id=person.id) if person.id else name
    known = {name_key(one.name) for _, one in found.values() if isinstance(one, Player)}
    for name in (joined.get(name_key(spelt), spelt) for spelt in (*night.newcomers, *tonight)):
        if name_key(name) not in known:
            found.setdefault(name_key(name), (name, name))
    if card:
        for seat, label in _labels_at(archive, people, card).items():
            written = card.game.players[seat]
            if written and name_key(label) in found and name_key(str(written)) not in found:
                found[name_key(label)] = label, written
    return dict(found[key] for key in sorted(found))


def playing_elsewhere(archive: Archive, night: ClubNight, table: int) -> dict[str, int]:
    """Each member's table, if it is another. They can still be chosen, since that game may have been left open."""
    games = [game for game in glances_of(archive, night.number) if game.state == "playing" and game.table != table]
    return {name: game.table for game in games for name in game.members}


def as_seated(archive: Archive, card: Scorecard, roster: Roster) -> SeatChoices:
    """The choices that would seat this game's players."""
    game, labels = card.game, _labels_at(archive, people_in(archive), card)
    chosen, names = {}, {}
    for seat, player in game.players.items():
        if labels.get(seat) in roster:
            chosen[seat] = labels[seat]
        elif label := next((label for label, member in roster.items() if member == player), None):
            chosen[seat] = label
        else:
            chosen[seat] = GUEST if game.read_player(seat).kind is NameKind.GUEST else NEW_MEMBER
            names[seat] = game.player_name(seat) or ""
    return SeatChoices(player=chosen, name=names)


def _member_meant(archive: Archive, name: str, seat: str, is_another: bool, roster: Roster) -> str:
    """The label or name of a member who was typed in. Raises until it is said that a doubtful name is someone new."""
    members = Members(archive)
    question = question_on_name(members, name, roster)
    if question is None:
        member = members.likely(name)
        return members.label(member) if member and not members.going_by(name) else name
    if not is_another:
        ask = f"Is this {listed(question.members, 'or')}? If so, choose them from the list above."
        raise InvalidValueError({f"name.{seat}": f"{ask} If not, tick “Someone else” and go on."})
    if question.is_theirs:
        enrol(archive, name)
    return name


def _named_player(archive: Archive, choices: SeatChoices, seat: str, roster: Roster) -> str | Player:
    """The guest or new member in a seat. A name that is on the roster after all is that member."""
    if not (typed := choices.name.get(seat)):
        raise InvalidValueError({f"name.{seat}": "Type this player's name."})
    kind, name = read_name(typed)
    if kind is NameKind.UNKNOWN:
        raise InvalidValueError({f"name.{seat}": "That is not a name. Type this player's name, or Guest."})
    if kind is NameKind.BYE:
        raise InvalidValueError({f"name.{seat}": "A bye is not a player. Type the name of whoever sits here."})
    if kind is NameKind.GUEST or choices.player[seat] == GUEST:
        return Player(name=name, guest=True)
    name = _member_meant(archive, name, seat, choices.another.get(seat, False), roster)
    return next((member for label, member in roster.items() if name_key(label) == name_key(name)), name)


def seated(archive: Archive, rules: Rules, choices: SeatChoices, roster: Roster) -> Seated:
    """A new member who takes another's former name is enrolled, so a refusal must undo the transaction."""
    players: Seated = {}
    offered = {*roster, GUEST, NEW_MEMBER}
    for seat in rules.seats:
        chosen = require_one_of(offered, choices.player.get(seat), f"player.{seat}", "Choose who sits here.")
        player = roster.get(chosen) or _named_player(archive, choices, seat, roster)
        if any(name_key(str(player)) == name_key(str(other)) for other in players.values()):
            attribute = "player" if chosen in roster else "name"
            raise InvalidValueError({f"{attribute}.{seat}": "This player already has a seat at this table."})
        players[seat] = player
    return players


def members_picked(archive: Archive, choices: SeatChoices, players: Seated) -> dict[str, str]:
    """For `Scorecard.members`. A player with an id needs no entry."""
    keys = {person.label: person.key for person in people_in(archive)}
    return {
        spelling_key(player): keys[choices.player[seat]]
        for seat, player in players.items()
        if isinstance(player, str) and choices.player[seat] in keys
    }


def reseated(card: Scorecard, players: Seated, follow_players: bool) -> Scorecard:
    """With the seats put right. What was entered stays with the seats, or follows the players to their new ones."""
    before, rules = card.game.players, card.game.rules
    moved = {old: new for old in before for new in players if before[old] == players[new]}
    vacant = [seat for seat in players if seat not in moved.values()]
    # A replacement takes over from whoever had the seat, where that can be told.
    moved |= {seat: seat for seat in vacant if seat not in moved}
    moved |= zip([s for s in before if s not in moved], [s for s in players if s not in moved.values()], strict=True)
    if not follow_players or all(old == new for old, new in moved.items()):
        return card.with_game(players=players)
    sides = {side: {rules.side_of(moved[seat]) for seat in side} for side in rules.sides}

    def side_now(side: str) -> str:
        if len(sides[side]) > 1:
            raise InvalidValueError({"follow": _CANNOT_FOLLOW})
        return next(iter(sides[side]))

    def by_side(score: dict[str, int] | None) -> dict[str, int] | None:
        return score and {side_now(side): points for side, points in score.items()}

    def followed(hand: Hand) -> Hand:
        if hand.moves or hand.deal:
            raise InvalidValueError({"follow": _CANNOT_FOLLOW})
        update: dict[str, Any] = {"score_after": by_side(hand.score_after)}
        if hand.ruling:
            update["ruling"] = hand.ruling.model_copy(update={"points": by_side(hand.ruling.points)})
        if not (hand.summary and (maker := hand.summary.maker) and hand.points):
            return hand.model_copy(update=update | {"points": by_side(hand.points)})
        table, value = table_for(rules), hand.points.get(rules.side_of(maker)) or -max(hand.points.values())
        seats = {"maker": moved[maker], "lone_defender": moved.get(hand.summary.lone_defender or "")}
        points = table.by_side(table.award(SEAT_NUMBER[moved[maker]], value))
        return hand.model_copy(update=update | {"summary": hand.summary.model_copy(update=seats), "points": points})

    game = card.game
    result = game.result and game.result.model_copy(
        update={"winner": game.result.winner and side_now(game.result.winner)}
    )
    adjustments = [one.model_copy(update={"side": side_now(one.side)}) for one in game.adjustments]
    card = card.with_game(adjustments=adjustments).with_game(
        players=players, hands=list(map(followed, game.hands)), final_score=by_side(game.final_score), result=result
    )
    return replace(card, dealers={hand: moved[seat] for hand, seat in card.dealers.items()}).dealt_in_turn()


_CANNOT_FOLLOW = (
    "Cards played in turn, and points given to a side as a whole, cannot follow the players to these seats. "
    "Keep them with the seats, then correct any that are wrong."
)
