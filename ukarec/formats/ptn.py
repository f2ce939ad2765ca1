"""Read the hands that Trickster Cards exports as PTN. Each becomes a game of one hand."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from ukarec.cards import NOBODY, SEAT_NAMES, SEATS, UNKNOWN, parse_seat, parse_trump
from ukarec.engine.auction import assume_contract, open_auction
from ukarec.engine.state import HandState
from ukarec.engine.table import partner, table_for
from ukarec.errors import UkarecError, listed, quoted
from ukarec.findings import Finding, malformed
from ukarec.formats.dates import parse_date
from ukarec.formats.entry import Entry, Place, ReadOptions
from ukarec.formats.problems import problems_in
from ukarec.formats.ptn_tags import Tag, Tags, at, exports, parse_cards, parse_deal, seat_and_rest
from ukarec.formats.source import Source, Unreadable
from ukarec.moves import parse_move
from ukarec.record import Game
from ukarec.rules import Rules

_OPENING = re.compile(r"\s*(?:%\s*P[TB]N\b|\[(?:Event|GameCode|GameOptionsJson|UTCDate|Dealer|Deal)\s+[\"“])", re.I)
_MOST_TITLE_LINES = 5
_OPTION = re.compile(r"(\w{1,60})\W{0,4}:\W{0,4}?(-?\w+)")
_OPTIONS: dict[str, dict[str, Any]] = {
    "stickthedealer": {"all_pass": "stick"},
    "allownotrump": {"no_trump": True},
    "gounder": {"farmer": "mixed"},
    "callforbest": {"partners_best": True},
    "alonetake5": {"score_alone": [-2, -2, -2, -2, -2, 4]},
    "defendalone": {"defend_alone": "any"},
    "withjoker": {"joker": True},
}


def recognises(source: Source, options: ReadOptions) -> bool:
    lines = [line for line in source.head.split("\n", 50)[:50] if line.strip()]
    return any(map(_OPENING.match, lines[: _MOST_TITLE_LINES + 1]))


def read(source: Source, options: ReadOptions) -> Iterator[Entry]:
    for tags in exports(source.lines()):
        try:
            yield _entry(tags, options)
        except Unreadable as error:
            yield Entry(None, [malformed(str(error), error.line)], tags.line, tags.text)


def _stated_rules(tags: Tags, findings: list[Finding]) -> Rules:
    """Trickster's options, with the target and deck that only the event's title gives."""
    written, title = tags.get("GameOptionsJson"), tags.value("Event")
    # Nothing says that Trickster forbids discarding the turn-up, so no player is accused of it.
    changes: dict[str, Any] = {"discard_turn_up": True}
    unknown = []
    # Its quotes are not always escaped, so it is not parsed as JSON.
    for name, value in _OPTION.findall(written.value if written else ""):
        if value.lower() in ("false", "null", "0") or name.lower().startswith("no"):
            continue
        if name.lower() in _OPTIONS:
            changes |= _OPTIONS[name.lower()]
        else:
            unknown.append(name)
    if written and unknown:
        message = (
            f"ukarec does not know Trickster's {listed(unknown[:10])}, so the hand is checked without. "
            "If that changes the rules, give them with --rule and --force-rules."
        )
        findings.append(Finding("malformed", "warning", message, line=written.line))
    if target := re.search(r"\bto ([1-9][0-9]{0,2})\b", title):
        changes["target"] = int(target[1])
    if lowest := re.search(r"\b([789])\s*[-–]\s*Ace", title, re.I):
        changes["deck"] = 4 * (15 - int(lowest[1]))
    with at(written or Tag("Event", title, tags.line)):
        return Rules.of("euchre", **changes)


def _entry(tags: Tags, options: ReadOptions) -> Entry:
    if tags.trouble:
        raise tags.trouble
    if (code := tags.get("GameCode")) and code.value.strip().lower() != "euchre":
        raise Unreadable(f"This is a hand of {quoted(code.value)}, and ukarec reads only euchre.", code.line)
    if not any(map(tags.get, ("Dealer", "Auction", "Contract"))):
        raise Unreadable("There is no Dealer, Auction or Contract tag. Export the hand again.", tags.line)
    findings: list[Finding] = []
    states_rules = bool(tags.get("GameOptionsJson")) or options.rules is None
    stated = _stated_rules(tags, findings) if states_rules else None
    with at(Tag("Rules", "", tags.line)):
        rules = options.rules_for(stated)
    if rules.players != 4:
        raise Unreadable("A PTN hand has four players. Use rules for four.", tags.line)
    reader = _HandReader(tags, rules)
    record = {
        "event": tags.value("Event") or None,
        "date": _date(tags),
        "rules": rules,
        "players": {seat: _player(tags.value(name)) for seat, name in SEAT_NAMES.items()},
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
        self.tags, self.rules = tags, rules
        self.moves: list[str] = []
        self.lines: list[int] = []
        self.dealer = self._seat_of("Dealer")
        self.hand: dict[str, Any] = {"dealer": None if self.dealer == NOBODY else SEATS[self.dealer]}
        self._read_deal()
        self.state = HandState(open_auction(table_for(rules), self.dealer, self.hand.get("turn_up")))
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

    def _add(self, seat: int, action: str, line: int) -> None:
        move = parse_move(f"{SEATS[seat]} {action}")
        fault = self.state.check(move)
        self.moves.append(move.text)
        self.lines.append(line)
        if not (fault and fault.fatal):
            self.state.apply(move, len(self.moves))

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
                seat = (seat + 1) % 4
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
        if auction.trump and alone and seat % 2 != auction.maker % 2:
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
            self.hand["summary"] = {"maker": None if maker == NOBODY else SEATS[maker], "trump": trump}
            self.hand["summary"]["alone"] = alone or None
        if trump and self.state.auction.trump in ("", "?"):
            auction = self.state.auction
            known = auction._replace(trump=trump)
            self.state.auction = known if auction.trump else assume_contract(auction, trump, maker, alone, NOBODY)

    def _exchange_cards(self) -> None:
        passed = []
        for tag in self.tags.all("CardsPassed"):
            with at(tag):
                giver, rest = seat_and_rest(tag.value)
                taker, rest = seat_and_rest(rest)
                if taker != partner(giver) or len(cards := parse_cards(rest)) != 1:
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
                if len(cells) > 4 or any(len(cards) > 1 for cards in cells):
                    raise UkarecError("A trick has one card, or -, for each of the four seats.")
            if trick := {(first + column) % 4: cards[0] for column, cards in enumerate(cells) if cards}:
                tricks.append((line, trick))
        if self.rules.defend_alone != "off" and len(tricks) > 1:
            self._find_lone_defender(tricks)
        for line, trick in tricks:
            leader = next(iter(self.state.to_play), first)
            for seat in sorted(trick, key=lambda seat: (seat - leader) % 4):
                self._add(seat, f"play {trick[seat]}", line)

    def _find_lone_defender(self, tricks: list[tuple[int, dict[int, str]]]) -> None:
        """A defender whose column is empty was sitting out."""
        auction = self.state.auction
        if auction.maker != NOBODY and auction.lone_defender == NOBODY:
            defenders = {seat for _, trick in tricks for seat in trick if seat % 2 != auction.maker % 2}
            if len(defenders) == 1:
                self._add(defenders.pop(), "defend alone", tricks[0][0])

    def _read_scores(self) -> None:
        if not (tag := self.tags.get("GameScores")):
            return
        with at(tag):
            first, rest = seat_and_rest(tag.value)
            numbers = rest.split()
            if len(numbers) != 4 or not all(re.fullmatch(r"-?[0-9]{1,4}", number) for number in numbers):
                raise UkarecError('Expected a score for each of four seats, such as "S:10 7 10 7".')
            if numbers[:2] != numbers[2:]:
                raise UkarecError("Partners have different scores. Correct them, or remove the tag.")
        score = {"NS": int(numbers[first % 2]), "EW": int(numbers[1 - first % 2])}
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
