"""Take in a backup's club nights and other decisions, where its games and nights may have other numbers than here."""

from collections.abc import Callable, Iterator
from typing import Any

from ukarec.archive import decisions, doubts, nights, revisions
from ukarec.archive.connection import Archive
from ukarec.archive.decisions import DatedDecision, Kind, text_of
from ukarec.archive.keeping import Keeper
from ukarec.model.names import name_key
from ukarec.model.record import Game

#: The source of a game that was in play at a table for which another archive had something else.
SET_ASIDE = "set aside by a restore"
_OF_A_NIGHT = (Kind.NIGHT, Kind.CARD, Kind.GLANCE, Kind.CALL)
#: These are taken in before the games, and the scorecards have a rule of their own.
_ADOPTED_APART = (Kind.SETTINGS, Kind.MEMBER, Kind.SPELLING, Kind.EVENT, Kind.FILING, Kind.CARD, Kind.GLANCE)


def _night_numbers(archive: Archive, backup: Archive) -> dict[int, int]:
    """By its number in the backup, each night's number here. The nights here keep theirs, which are in their keys."""
    ours = {night.started: night.number for night in nights.latest(archive, None)}
    numbers, free = {}, nights.next_number(archive)
    for night in sorted(nights.latest(backup, None)):
        if night.started not in ours:
            ours[night.started] = max(night.number, free)
            free = ours[night.started] + 1
        numbers[night.number] = ours[night.started]
    return numbers


def _renumbered(
    decision: DatedDecision, night_numbers: dict[int, int], game_number: Callable[[int], int]
) -> DatedDecision:
    value: Any = decision.value
    if decision.kind == Kind.SOURCE and "games" in value:
        return decision._replace(text=text_of(value | {"games": list(filter(None, map(game_number, value["games"])))}))
    if decision.kind not in _OF_A_NIGHT:
        return decision
    theirs, *rest = decision.subject.split("/")
    night = night_numbers[int(theirs)]
    if decision.kind == Kind.CARD:
        value["night"] = night
    if decision.kind in (Kind.CARD, Kind.GLANCE) and value["stored_as"]:
        value["stored_as"] = game_number(value["stored_as"])
    return decision._replace(subject="/".join([str(night), *rest]), text=text_of(value))


def _progress(card: DatedDecision) -> tuple[bool, str, str]:
    """A game that has ended is never put back in play. Otherwise the later scorecard is further on."""
    return card.value["stored_as"] is not None, card.decided, card.text


def _has_unknown_entries(card: DatedDecision, archive: Archive) -> bool:
    """Whether the scorecard has an entry that this archive never had, and so is no earlier state of its own."""
    return any(nights.entry_content(archive, entry) is None for entry in card.value["stamps"].values())


def _players(game: Game) -> set[str]:
    return {name_key(name) for seat in game.players if (name := game.player_name(seat))}


def _displace(keeper: Keeper, loser: DatedDecision, winner: DatedDecision) -> Iterator[int]:
    """Two computers scored one game of one table. Neither record may be lost, nor both counted in silence."""
    game, stored_as, other = Game.model_validate(loser.value["game"]), loser.value["stored_as"], winner.value
    if stored_as is None and game.hands:
        number = keeper.add(*keeper.typed(game.model_copy(update={"id": None}), SET_ASIDE))
        keeper.withdraw(revisions.history(keeper.archive, number), SET_ASIDE)
        yield number
    elif stored_as and other["stored_as"] and _players(game) & _players(Game.model_validate(other["game"])):
        doubts.record(keeper.archive, other["stored_as"], stored_as, "occasion")


def _adopt_card(keeper: Keeper, backup: Archive, card: DatedDecision, glance: DatedDecision) -> Iterator[int]:
    archive = keeper.archive
    ours = decisions.find(archive, Kind.CARD, card.subject)
    if ours is None or _progress(ours) < _progress(card):
        decisions.store(archive, card)
        decisions.store(archive, glance)
        if ours and _has_unknown_entries(ours, backup):
            yield from _displace(keeper, ours, card)
    elif ours != card and _has_unknown_entries(card, archive):
        yield from _displace(keeper, card, ours)


def adopt_decisions(keeper: Keeper, backup: Archive, game_number: Callable[[int], int]) -> list[int]:
    """`game_number` gives the number here of a game of the backup. Returns the games in play that were set aside."""
    archive, night_numbers = keeper.archive, _night_numbers(keeper.archive, backup)

    def renumbered(kind: Kind) -> list[DatedDecision]:
        return [_renumbered(decision, night_numbers, game_number) for decision in decisions.of_kind(backup, kind)]

    # The scorecards come first, while the entries here are still only this archive's.
    cards = zip(renumbered(Kind.CARD), renumbered(Kind.GLANCE), strict=True)
    set_aside = [game for card, glance in cards for game in _adopt_card(keeper, backup, card, glance)]
    for kind in (kind for kind in Kind if kind not in _ADOPTED_APART):
        for decision in renumbered(kind):
            decisions.adopt(archive, decision)
    return set_aside
