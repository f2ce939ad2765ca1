"""Read the hands that Trickster Cards exports as PTN. Each becomes a game of one hand."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from ukarec.engine.auction import assume_contract, open_auction
from ukarec.engine.state import HandState
from ukarec.engine.table import table_for
from ukarec.formats.dates import parse_date
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.ptn.tags import Tag, Tags, at, exports, parse_cards, parse_deal, seat_and_rest
from ukarec.formats.source import Source, Unreadable
from ukarec.model.cards import (
    COMPASS,
    COMPASS_NAMES,
    NOBODY,
    SEATS,
    SUITS,
    UNKNOWN,
    parse_seat,
    parse_trump,
    seat_name,
)
from ukarec.model.errors import Suggestion, UkarecError, listed, quoted
from ukarec.model.findings import Finding, malformed
from ukarec.model.moves import parse_move
from ukarec.model.problems import problems_in
from ukarec.model.record import Game
from ukarec.model.rules import Rules

_OPENING = re.compile(r"\s*(?:%\s*P[TB]N\b|\[(?:Event|GameCode|GameOptionsJson|UTCDate|Dealer|Deal)\s+[\"“])", re.I)
_MOST_TITLE_LINES = 5
_OPTION = re.compile(r"(\w{1,60})\W{0,4}:\W{0,4}?(-?\w+)")
_SCORE = re.compile(r"-?[0-9]{1,4}")
_OPTIONS: dict[str, dict[str, Any]] = {
    "stickthedealer": {"all_pass": "stick"},
    "allownotrump": {"no_trump": True},
    "gounder": {"farmer": "mixed"},
    "callforbest": {"partners_best": True},
    "alonetake5": {"score_alone": [-2, -2, -2, -2, -2, 4]},
    "defendalone": {"defend_alone": "any"},
    "withjoker": {"joker": True, "joker_up": "spade"},
    "noalone": {"go_alone": False},
    # A misdeal is never a fault, whoever may call one.
    "allowmisdeal": {},
}
_NUMBERS = {"gameoverscore": "target", "decksize": "deck"}
_BID_EUCHRE = 1


def recognises(source: Source, options: ReadOptions) -> bool:
    lines = [line for line in source.head.split("\n", 50)[:50] if line.strip()]
    return any(map(_OPENING.match, lines[: _MOST_TITLE_LINES + 1]))


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for tags in exports(source.lines()):
        try:
            yield _entry(tags, options)
        except Unreadable as error:
            yield Entry(None, [malformed(str(error), error.line)], tags.line, tags.text)


def _settings(tags: Tags) -> dict[str, str]:
    """Trickster's options that are switched on. Their quotes are not always escaped, so they are not parsed as JSON."""
    found = _OPTION.findall(tags.value("GameOptionsJson"))
    return {name: value for name, value in found if value.lower() not in ("false", "null", "0")}


def _refuse_other_games(tags: Tags) -> None:
    if (code := tags.get("GameCode")) and code.value.strip().lower() != "euchre":
        raise Unreadable(f"This is a hand of {quoted(code.value)}, and ukarec reads only euchre.", code.line)
    settings = {name.lower(): value for name, value in _settings(tags).items()}
    line = written.line if (written := tags.get("GameOptionsJson")) else tags.line
    if variation := settings.get("variation"):
        game = "Bid Euchre" if variation == str(_BID_EUCHRE) else f"Trickster's variation {variation} of euchre"
        raise Unreadable(f"This is a hand of {game}, a different game that ukarec does not read. Leave it out.", line)
    if (players := settings.get("players", str(len(COMPASS)))) != str(len(COMPASS)):
        message = f"This is a hand of {players}-player euchre, and ukarec reads Trickster's four-player hands only."
        raise Unreadable(f"{message} Type it as a text log.", line)


def _stated_rules(tags: Tags, findings: list[Finding]) -> Rules:
    """Trickster's options. The event's title gives the target and deck where they do not."""
    written, title = tags.get("GameOptionsJson"), tags.value("Event")
    # Nothing says that Trickster forbids discarding the turn-up, so no player is accused of it.
    changes: dict[str, Any] = {"discard_turn_up": True}
    if target := re.search(r"\bto ([1-9][0-9]{0,2})\b", title):
        changes["target"] = int(target[1])
    if lowest := re.search(r"\b([789])\s*[-–]\s*Ace", title, re.I):
        changes["deck"] = len(SUITS) * (15 - int(lowest[1]))
    unknown = []
    for name, value in _settings(tags).items():
        if name.lower() in _OPTIONS:
            changes |= _OPTIONS[name.lower()]
        elif name.lower() in _NUMBERS and _SCORE.fullmatch(value):
            changes[_NUMBERS[name.lower()]] = int(value)
        elif not name.lower().startswith("no") and name.lower() != "players":
            unknown.append(name)
    if changes.get("go_alone") is False:
        changes.pop("partners_best", None)
    if written and unknown:
        message = (
            f"ukarec does not know Trickster's {listed(unknown[:10])}, so the hand is checked without. "
            "If that changes the rules, give the ones that were played in place of the file's."
        )
        forcing = Suggestion("force_rules")
        findings.append(Finding("malformed", "warning", message, line=written.line, suggestion=forcing))
    with at(written or Tag("Event", title, tags.line)):
        return Rules.of("euchre", **changes)


def _entry(tags: Tags, options: ReadOptions) -> Entry:
    _refuse_other_games(tags)
    if tags.trouble:
        raise tags.trouble
    if not any(map(tags.get, ("Dealer", "Auction", "Contract"))):
        raise Unreadable("There is no Dealer, Auction or Contract tag. Export the hand again.", tags.line)
    findings: list[Finding] = []
    states_rules = bool(tags.get("GameOptionsJson")) or options.rules is None
    stated = _stated_rules(tags, findings) if states_rules else None
    with at(Tag("Rules", "", tags.line)):
        rules = options.rules_for(stated)
    if rules.seats != COMPASS:
        raise Unreadable("A PTN hand has four players. Use rules for four.", tags.line)
    reader = _HandReader(tags, rules)
    if not tags.get("Dealer") and (dealer := reader.hand["dealer"]) and (deal := tags.get("Deal")):
        message = f"There is no Dealer tag, so {COMPASS_NAMES[dealer]}, whose cards come first, is taken to have dealt."
        findings.append(Finding("assumed", "note", message, line=deal.line))
    record = {
        "event": tags.value("Event") or None,
        "date": _date(tags),
        "rules": rules,
        "players": {seat: _player(tags.value(name)) for seat, name in COMPASS_NAMES.items()},
        "hands": [reader.hand],
    }
    try:
        game = Game.model_validate(record)
    except ValidationError as error:
        raise Unreadable(problems_in(error, Game)[0].text, tags.line) from None

    def locate(finding: Finding) -> Place:
        if finding.move:
            return Place(reader.lines[finding.move - 1])
        tag = tags.get({"wrong_points": "GameScores", "wrong_tricks": "Declarer"}.get(finding.code, "Deal"))
        return Place(tag.line if tag else tags.line)

    return Entry(game, findings, tags.line, tags.text, locate, states_rules)


def _player(name: str) -> str | None:
    name = name.strip()
    if name.endswith(")") and "(" in name:
        name = name.rpartition("(")[0].strip()
    return name if name.strip("?-") else None


def _date(tags: Tags) -> str | None:
    day, time = tags.get("UTCDate") or tags.get("Date"), tags.value("UTCTime").strip()
    if not day or "?" in day.value:
        return None
    with at(day):
        return parse_date(f"{day.value} {time}", "mdy") + ("Z" if time else "")


class _HandReader:
    """`hand` is the export as a record's hand, and `lines` has the line of each of its moves."""

    def __init__(self, tags: Tags, rules: Rules) -> None:
        self.tags, self.table = tags, table_for(rules)
        self.moves: list[str] = []
        self.lines: list[int] = []
        self.dealer = self._dealer()
        self.hand: dict[str, Any] = {"dealer": seat_name(self.dealer)}
        self._read_deal()
        self.state = HandState(open_auction(self.table, self.dealer, self.hand.get("turn_up")))
        self._read_exchanges()
        self._read_auction()
        self._read_contract()
        self._exchange_cards()
        self._read_play()
        self._read_scores()
        self.hand["moves"] = self.moves

    def _seat_of(self, name: str) -> int:
        if not (tag := self.tags.get(name)):
            return NOBODY
        with at(tag):
            return SEATS.index(parse_seat(tag.value))

    def _dealer(self) -> int:
        """Trickster lists the dealer's cards first. Other programs do not, so the first bid must agree."""
        deal = self.tags.get("Deal")
        if self.tags.get("Dealer") or not deal:
            return self._seat_of("Dealer")
        with at(deal):
            first = seat_and_rest(deal.value)[0]
        return first if self._seat_of("Auction") in (NOBODY, self.table.left[first]) else NOBODY

    def _starting_with(self, seat: int) -> tuple[int, ...]:
        return self.table.clockwise(self.table.right_of(seat))

    def _defends(self, seat: int) -> bool:
        return not self.table.team(self.state.auction.maker) >> seat & 1

    def _add(self, seat: int, action: str, line: int) -> None:
        move = parse_move(f"{SEATS[seat]} {action}")
        self.moves.append(move.text)
        self.lines.append(line)
        self.state.follow(move, len(self.moves))

    def _read_deal(self) -> None:
        if tag := self.tags.get("Deal"):
            with at(tag):
                self.hand["deal"] = parse_deal(tag.value)
        if tag := self.tags.get("Undealt"):
            with at(tag):
                cards = parse_cards(tag.value)
            self.hand |= {"turn_up": cards[0], "kitty": cards[1:]}

    def _read_exchanges(self) -> None:
        """Sort the cards that left hands into going under (three) and the dealer's discard (one)."""
        self.swaps: dict[int, tuple[list[str], int]] = {}
        self.discards: list[tuple[int, str, int]] = []
        for tag in self.tags.all("CardsAdded") + self.tags.all("CardsRemoved"):
            with at(tag):
                seat, rest = seat_and_rest(tag.value)
                cards = parse_cards(rest)
                if len(cards) not in (1, 3, 4):
                    raise UkarecError("Expected three cards for going under, or one for the pick-up.")
            added = tag.name.lower() == "cardsadded"
            if len(cards) > 1:
                self.swaps[seat] = [UNKNOWN] * 3 if added else cards[:3], tag.line
            if added and len(cards) > 1:
                self.hand.setdefault("kitty", cards[:3])
            if len(cards) != 3 and not added:
                self.discards.append((seat, cards[-1], tag.line))

    def _swap(self, seat: int) -> None:
        if seat in self.swaps:
            cards, line = self.swaps.pop(seat)
            self._add(seat, "swap " + " ".join(cards), line)

    def _read_auction(self) -> None:
        auction, seat = self.tags.get("Auction"), self._seat_of("Auction")
        bids = []
        for line, text in auction.rows if auction else ():
            for word in re.sub(r"(?i)(?<=[♣♦♥♠t\ufe0f]) (?=alone)", "", " ".join(text.split())).split():
                if word.strip("-–—*"):
                    bids.append((seat, word, line))
                seat = self.table.left[seat]
        for seat in set(self.swaps) - {seat for seat, _, _ in bids}:
            self._swap(seat)
        for seat, word, line in bids:
            self._swap(seat)
            with at(Tag("Auction", word, line)):
                if action := self._action(seat, word):
                    self._add(seat, action, line)

    def _action(self, seat: int, word: str) -> str | None:
        auction = self.state.auction
        suit, alone = _bid(word)
        if auction.trump and not suit and not alone:
            # Once trump is made, a pass only declines to defend alone.
            return None
        if auction.trump and alone and self._defends(seat):
            return "defend alone"
        if not suit and alone:
            raise UkarecError(f"{quoted(word)} names no suit. Write it like ♠alone.")
        if not suit:
            return "pass"
        orders = not auction.in_round_two and suit != "NT" and auction.up in (suit, "?")
        return ("order" if orders else f"call {suit}") + (" alone" if alone else "")

    def _read_contract(self) -> None:
        """Declarer and Contract are the summary, which stands in for any bidding that is missing."""
        contract, maker = self.tags.get("Contract"), self._seat_of("Declarer")
        if not contract:
            return
        with at(contract):
            trump, alone = _bid(contract.value)
        if trump:
            self.hand["summary"] = {"maker": seat_name(maker), "trump": trump, "alone": alone or None}
            self.state.auction = assume_contract(self.state.auction, trump, maker, alone)

    def _exchange_cards(self) -> None:
        passed = []
        for tag in self.tags.all("CardsPassed"):
            with at(tag):
                giver, rest = seat_and_rest(tag.value)
                taker, rest = seat_and_rest(rest)
                if taker != self.table.partner(giver) or len(cards := parse_cards(rest)) != 1:
                    raise UkarecError('Expected one card between partners, such as "S:N:DQ".')
            passed.append((giver, cards[0], tag.line))
        for seat, card, line in self.discards:
            if (seat, card) not in [given[:2] for given in passed]:
                self._add(seat, f"discard {card}", line)
        maker = self.state.auction.maker
        for seat, card, line in sorted(passed, key=lambda given: given[0] == maker):
            self._add(seat, f"{'discard' if seat == maker else 'give'} {card}", line)

    def _read_play(self) -> None:
        play, first = self.tags.get("Play"), self._seat_of("Play")
        tricks: list[tuple[int, dict[int, str]]] = []
        for line, text in play.rows if play else ():
            words = [word for word in text.split() if word != "*"]
            with at(Tag("Play", text, line)):
                cells = [parse_cards(word) if word.strip("-–—") else [] for word in words]
                if len(cells) > len(self.table.seats) or any(len(cards) > 1 for cards in cells):
                    raise UkarecError("A trick has one card, or -, for each of the four seats.")
            columns = zip(self._starting_with(first), cells, strict=False)
            if trick := {seat: cards[0] for seat, cards in columns if cards}:
                tricks.append((line, trick))
        if self.table.rules.defend_alone != "off" and len(tricks) > 1:
            self._find_lone_defender(tricks)
        for line, trick in tricks:
            leader = next(iter(self.state.to_play), first)
            for seat in sorted(trick, key=self._starting_with(leader).index):
                self._add(seat, f"play {trick[seat]}", line)

    def _find_lone_defender(self, tricks: list[tuple[int, dict[int, str]]]) -> None:
        """A defender whose column is empty was sitting out."""
        auction = self.state.auction
        if auction.maker != NOBODY and auction.lone_defender == NOBODY:
            defenders = {seat for _, trick in tricks for seat in trick if self._defends(seat)}
            if len(defenders) == 1:
                self._add(defenders.pop(), "defend alone", tricks[0][0])

    def _read_scores(self) -> None:
        if not (tag := self.tags.get("GameScores")):
            return
        with at(tag):
            first, rest = seat_and_rest(tag.value)
            numbers = rest.split()
            if len(numbers) != len(self.table.seats) or not all(map(_SCORE.fullmatch, numbers)):
                raise UkarecError('Expected a score for each of four seats, such as "S:10 7 10 7".')
            if numbers[:2] != numbers[2:]:
                raise UkarecError("Partners have different scores. Correct them, or remove the tag.")
        by_seat = dict(zip(self._starting_with(first), map(int, numbers), strict=True))
        score = {self.table.sides[side]: by_seat[seat] for seat, side in self.table.side_of.items()}
        # Nil all beside an unfinished hand is the score before it.
        if self.state.is_over or any(score.values()):
            self.hand["score_after"] = score


def _bid(word: str) -> tuple[str | None, bool]:
    """The suit, which a pass lacks, and whether the bid is alone."""
    word = word.lower().strip()
    alone = "alone" in word or word.startswith("defend")
    suit = re.sub(r"alone|defend|pass|[-_()]", "", word).strip()
    if suit == "?":
        raise UkarecError("The suit sign was lost, as when a file is saved as ANSI. Put S, H, D or C in place of the ?")
    return (parse_trump(suit) if suit else None), alone
