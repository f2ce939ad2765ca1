"""A hand before the first lead: the bidding and the exchanges.

An Auction is a small immutable value that does not depend on anyone's cards, so each step from one is cached.
"""

from functools import lru_cache
from typing import NamedTuple

from ukarec.engine.fault import HAND_IS_OVER, SITTING_OUT, Fault, not_allowed
from ukarec.engine.table import Table
from ukarec.model.cards import JOKER, NOBODY, SUITS, UNKNOWN
from ukarec.model.moves import BIDS, UNKNOWN_SUIT, Act

NO, YES, MAYBE = "no", "yes", "maybe"
PICK_UP_RULES = ("pick_up", "name_or_pick_up")
THROW_IN_RULES = ("redeal_next", "redeal_same")


class Auction(NamedTuple):
    table: Table
    dealer: int
    #: The turn-up's suit, JOKER or UNKNOWN_SUIT.
    up: str
    passes: int = 0
    last_bidder: int = NOBODY
    bidders: int = 0
    #: Someone bid out of turn, so the count of passes no longer says which round it is.
    muddled: bool = False
    #: Empty until trump is made.
    trump: str = ""
    maker: int = NOBODY
    #: 0 when the bidding was not recorded.
    round: int = 0
    forced: bool = False
    alone: bool = False
    lone_defender: int = NOBODY
    sitting_out: int = 0
    picked_up: str = NO
    dealer_discarded: bool = False
    swapper: int = NOBODY
    giver: int = NOBODY
    loner_discarded: bool = False
    #: Why the hand ended unplayed: thrown_in, redeal or misdeal.
    outcome: str = ""
    #: The lone maker's one discard may answer the turn-up, or a gift that nobody saw.
    unclear_discard: bool = False

    @property
    def turn(self) -> int:
        """Who bids next, or NOBODY when the record cannot tell."""
        if self.up == JOKER:
            return self.dealer
        before = self.dealer if self.last_bidder == NOBODY else self.last_bidder
        return NOBODY if before == NOBODY else self.table.left[before]

    @property
    def in_round_two(self) -> bool:
        return self.passes >= len(self.table.seats)

    @property
    def at_last_bid(self) -> bool:
        return self.passes == 2 * len(self.table.seats) - 1

    @property
    def must_go_alone(self) -> bool:
        """Whether the maker is the dealer's partner, made to play alone by `partner_order_alone`."""
        if not self.table.rules.partner_order_alone or self.round == 2 or self.picked_up != YES:
            return False
        if self.dealer == NOBODY:
            # Whoever dealt, the second to bid is the dealer's partner.
            return self.passes == 1 and self.round == 1 and not self.muddled
        return self.maker == self.table.partner(self.dealer)

    @property
    def must_keep_turn_up(self) -> bool:
        return self.picked_up == YES and self.dealer != NOBODY and not self.table.rules.discard_turn_up

    @property
    def may_give(self) -> bool:
        return self.table.rules.partners_best and self.alone and self.giver == NOBODY and not self.must_go_alone

    @property
    def discarder(self) -> int:
        """Who owes a discard."""
        if self.giver != NOBODY and not self.loner_discarded:
            return self.table.partner(self.giver)
        return self.dealer if self.picked_up == YES and not self.dealer_discarded else NOBODY


@lru_cache(maxsize=4096)
def open_auction(table: Table, dealer: int, turn_up: str | None) -> Auction:
    card = turn_up or UNKNOWN
    return Auction(table, dealer, card[1] if card != JOKER else "S" if table.rules.joker_up == "spade" else JOKER)


def assume_contract(
    auction: Auction, trump: str | None, maker: int, alone: bool = False, lone_defender: int = NOBODY
) -> Auction:
    """The auction with whatever its bids left out taken from a summary. Recorded bids are never overruled."""
    if auction.trump == UNKNOWN_SUIT and trump:
        return auction._replace(trump=trump)
    if auction.trump or auction.outcome or (not trump and maker == NOBODY):
        return auction
    trump = trump or UNKNOWN_SUIT
    if auction.up == JOKER:
        picked_up = YES
    elif trump == auction.up:
        picked_up = MAYBE if auction.table.rules.name_turned_down else YES
    else:
        picked_up = MAYBE if auction.up == UNKNOWN_SUIT and trump != "NT" else NO
    auction = _with_maker(auction._replace(trump=trump, picked_up=picked_up), maker, alone)
    if lone_defender == NOBODY or (maker != NOBODY and auction.table.team(maker) >> lone_defender & 1):
        return auction
    return _apply(auction, Act(lone_defender, "defend"))


@lru_cache(maxsize=16384)
def step(auction: Auction, act: Act) -> tuple[Fault | None, Auction]:
    """What is wrong with a move, and the auction after it whether it was legal or not."""
    auction = _reopened(auction, act)
    fault = _check(auction, act)
    if fault and fault.code == "out_of_turn" and act.verb in BIDS:
        auction = auction._replace(muddled=True)
    return fault, auction if fault and fault.fatal else _apply(auction, act)


def _reopened(auction: Auction, act: Act) -> Auction:
    """The auction before its last pass, when that pass was a fault or miscounted and the bidding went on."""
    if auction.outcome != "thrown_in" or act.verb not in BIDS:
        return auction
    table = auction.table
    had_to_call = table.rules.all_pass not in THROW_IN_RULES and act.seat == auction.last_bidder and act.verb != "pass"
    if not (had_to_call or auction.muddled):
        return auction
    return auction._replace(outcome="", passes=auction.passes - 1, last_bidder=table.right_of(act.seat))


def _check(auction: Auction, act: Act) -> Fault | None:
    if auction.outcome:
        return None if act.verb == "misdeal" else HAND_IS_OVER
    if act.verb == "misdeal":
        return None
    if act.verb in BIDS:
        return _check_bid(auction, act)
    if act.verb == "swap":
        return _check_swap(auction, act)
    if not auction.trump:
        return not_allowed(" before trump was made", fatal=act.verb != "redeal")
    return _AFTER_BIDDING[act.verb](auction, act.seat)


def _joker_is_up(auction: Auction, act: Act) -> bool:
    """An unrecorded turn-up must have been the joker if the dealer opens by naming a suit."""
    opens = act.verb == "call" and not auction.passes and auction.dealer in (act.seat, NOBODY)
    return auction.up == JOKER or (auction.up == UNKNOWN_SUIT and auction.table.rules.dealer_names_joker and opens)


def _check_bid(auction: Auction, act: Act) -> Fault | None:
    rules = auction.table.rules
    if auction.trump:
        return not_allowed(" after {maker} had made trump", fatal=act.verb != "pass")
    joker_up = _joker_is_up(auction, act)
    if not auction.muddled and (auction.dealer if joker_up else auction.turn) not in (act.seat, NOBODY):
        return Fault("out_of_turn", " when it was {turn}'s turn to bid")
    if act.alone and not auction.table.has_loners:
        return _no_going_alone(auction.table)
    if act.suit == "NT" and (joker_up or not rules.no_trump):
        return not_allowed(", but a suit must be named" if joker_up else ", which these rules do not allow")
    if joker_up:
        if act.verb == "call" or auction.muddled:
            return None
        why = ", but when the joker is turned up the dealer must name trump"
        return Fault("dealer_must_call", why) if act.verb == "pass" else not_allowed(why)
    if not auction.muddled and (fault := _check_round(auction, act)):
        return fault
    if act.suit == auction.up != UNKNOWN_SUIT and auction.in_round_two and not rules.name_turned_down:
        return Fault("turned_down_suit", ", the suit that had been turned down")
    return None


def _no_going_alone(table: Table) -> Fault:
    if table.partnerships:
        return not_allowed(", but these rules let nobody go alone")
    return not_allowed(f", but with {table.rules.players} players nobody goes alone")


def _check_round(auction: Auction, act: Act) -> Fault | None:
    all_pass = auction.table.rules.all_pass
    if not auction.in_round_two:
        if act.verb == "call" and auction.dealer != NOBODY:
            return not_allowed(" in the first round, when the choice is to pass or order the turn-up")
        return None
    if act.verb == "order" and not (auction.at_last_bid and all_pass in PICK_UP_RULES):
        return not_allowed(" in the second round, after the card had been turned down")
    if auction.at_last_bid and all_pass not in THROW_IN_RULES:
        duty = {"stick": "name a suit", "pick_up": "take the turn-up"}.get(all_pass, "name a suit or take the turn-up")
        why = f", but when everyone else has passed twice the dealer must {duty}"
        if act.verb == "pass":
            return Fault("dealer_must_call", why)
        if act.verb == "call" and all_pass == "pick_up":
            return not_allowed(why)
    return None


def _check_swap(auction: Auction, act: Act) -> Fault | None:
    if auction.table.rules.farmer == "off":
        return not_allowed(", but these rules have no farmer's hand", fatal=auction.swapper != NOBODY)
    if auction.swapper != NOBODY:
        return not_allowed(", but only one player a deal may swap", fatal=True)
    if auction.trump or auction.bidders >> act.seat & 1:
        return not_allowed(", but a swap must come before the player's first bid")
    return None


def _answers_partners_best(auction: Auction, seat: int) -> bool:
    """Whether a discard is the loner's, for a card the partner gave, seen or not."""
    if auction.giver == auction.table.partner(seat):
        return not auction.loner_discarded
    owes_pick_up = auction.dealer in (seat, NOBODY) and auction.picked_up != NO and not auction.dealer_discarded
    return auction.may_give and seat == auction.maker and (auction.unclear_discard or not owes_pick_up)


def _check_discard(auction: Auction, seat: int) -> Fault | None:
    if _answers_partners_best(auction, seat):
        return None
    if auction.picked_up == NO or auction.dealer_discarded:
        return not_allowed(" without having taken a card", fatal=True)
    if auction.dealer not in (seat, NOBODY):
        return Fault("out_of_turn", ", but it is the dealer, {dealer}, who takes the turn-up and discards", fatal=True)
    return None


def _check_give(auction: Auction, seat: int) -> Fault | None:
    if not auction.alone or seat != auction.table.partner(auction.maker) or auction.giver != NOBODY:
        return not_allowed(", but only a lone maker's partner gives a card, and only one", fatal=True)
    if not auction.table.rules.partners_best:
        return not_allowed(", but these rules have no partner's best")
    if auction.must_go_alone:
        return not_allowed(", but a partner who orders the dealer up gets no card from the dealer")
    return None


def _check_defend(auction: Auction, seat: int) -> Fault | None:
    allowed = auction.table.rules.defend_alone
    if auction.maker != NOBODY and auction.table.team(auction.maker) >> seat & 1:
        return not_allowed(", but is on the side that made trump", fatal=True)
    if auction.lone_defender != NOBODY:
        return not_allowed(", but only one player may defend alone", fatal=True)
    if allowed == "off":
        return not_allowed(", which these rules do not allow")
    if allowed == "vs_loner" and not auction.alone:
        return not_allowed(", which these rules allow only against a lone maker")
    return None


def _check_redeal(auction: Auction, seat: int) -> Fault | None:
    if auction.table.rules.no_face_redeal == "off":
        return not_allowed(", but these rules give no redeal for that")
    return SITTING_OUT if auction.sitting_out >> seat & 1 else None


_AFTER_BIDDING = {"discard": _check_discard, "give": _check_give, "defend": _check_defend, "redeal": _check_redeal}


def _apply(auction: Auction, act: Act) -> Auction:
    seat, verb = act.seat, act.verb
    if verb in BIDS:
        return auction if auction.trump else _apply_bid(auction, act)
    if verb in ("redeal", "misdeal"):
        return auction._replace(outcome=verb)
    if verb == "swap":
        return auction._replace(swapper=seat)
    if verb == "give":
        return _with_discard_made_clear(auction)._replace(giver=seat)
    if verb == "defend":
        if not auction.table.partnerships:
            return auction
        return auction._replace(lone_defender=seat, sitting_out=auction.sitting_out | auction.table.partners(seat))
    if _answers_partners_best(auction, seat):
        return _with_discard_made_clear(auction)._replace(giver=auction.table.partner(seat), loner_discarded=True)
    if auction.may_give and seat == auction.maker:
        took_turn_up = auction.dealer == seat and auction.picked_up == YES
        return auction._replace(unclear_discard=True, dealer_discarded=took_turn_up)
    if auction.unclear_discard:
        auction = auction._replace(
            unclear_discard=False, giver=auction.table.partner(auction.maker), loner_discarded=True
        )
    return auction._replace(dealer=seat, picked_up=YES, dealer_discarded=True)


def _with_discard_made_clear(auction: Auction) -> Auction:
    """Once partner's best is seen to follow it, the maker's earlier discard was the dealer's."""
    if not auction.unclear_discard:
        return auction
    return auction._replace(unclear_discard=False, dealer=auction.maker, picked_up=YES, dealer_discarded=True)


def _apply_bid(auction: Auction, act: Act) -> Auction:
    joker_up = _joker_is_up(auction, act)
    after = auction._replace(last_bidder=act.seat, bidders=auction.bidders | 1 << act.seat)
    if act.verb == "pass":
        return after._replace(passes=auction.passes + 1, outcome="thrown_in" if auction.at_last_bid else "")
    if act.verb == "order":
        trump, picked_up = auction.up if auction.up in SUITS else UNKNOWN_SUIT, YES
    elif joker_up:
        trump, picked_up = act.suit, YES if auction.up == JOKER or auction.dealer != NOBODY else MAYBE
        after = after._replace(up=JOKER)
    else:
        # Naming the turn-up's suit where an order was due may well have been an order.
        order_was_due = not auction.in_round_two or (auction.at_last_bid and auction.table.rules.all_pass == "pick_up")
        trump, picked_up = act.suit, MAYBE if order_was_due and auction.up in (act.suit, UNKNOWN_SUIT) else NO
    forced = joker_up or (auction.at_last_bid and auction.table.rules.all_pass not in THROW_IN_RULES)
    after = after._replace(trump=trump, picked_up=picked_up, forced=forced, round=2 if auction.in_round_two else 1)
    return _with_maker(after, act.seat, act.alone)


def _with_maker(auction: Auction, maker: int, alone: bool) -> Auction:
    auction = auction._replace(maker=maker)
    if maker != NOBODY and auction.table.partnerships and (alone or auction.must_go_alone):
        return auction._replace(alone=True, sitting_out=auction.table.partners(maker))
    return auction
