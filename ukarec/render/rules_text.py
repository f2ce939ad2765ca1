"""The rules in force, in plain words for a club's wall."""

from collections.abc import Iterator
from itertools import groupby

from ukarec.engine.table import table_for
from ukarec.model.errors import counted, listed
from ukarec.model.rules import Rules


def _cards(rules: Rules) -> Iterator[str]:
    lowest = {24: 9, 28: 8, 32: 7}[rules.deck]
    yield {
        2: "Two players, each for themselves.",
        3: "Three players, each for themselves. The maker plays against the other two.",
        4: "Four players, with partners sitting opposite.",
        6: "Six players, as two sides of three in alternate seats. Results and hand summaries are recorded, not cards.",
    }[rules.players]
    yield f"{rules.deck} cards, {lowest} to ace in each suit" + (", and a joker." if rules.joker else ".")
    yield "Deal five cards each and turn up the next. The deal moves one seat left after each hand."


def _bidding(rules: Rules) -> Iterator[str]:
    if rules.farmer != "off":
        low = "three 9s or three 10s" if rules.farmer == "clean" else "any three 9s and 10s"
        yield f"Farmer's hand: before their first bid, one player may swap {low} for the three hidden cards."
    yield "From the dealer's left, pass or order up the turn-up's suit. The dealer takes the card and discards one."
    yield "The dealer may discard the turn-up itself." if rules.discard_turn_up else "The dealer must keep the turn-up."
    suit = "any suit" if rules.name_turned_down else "a suit other than the one turned down"
    yield f"If all pass, go round again: pass, or name {suit}" + (", or call no trump." if rules.no_trump else ".")
    yield (
        "If it reaches the dealer again, "
        + {
            "redeal_next": "the dealer may pass too. Nobody scores, and the next player deals.",
            "redeal_same": "the dealer may pass too. Nobody scores, and the same player deals again.",
            "stick": "the dealer must name a suit (stick the dealer).",
            "pick_up": "the dealer must take the turn-up after all, and its suit is trump.",
            "name_or_pick_up": "the dealer must name a suit or take the turn-up after all.",
        }[rules.all_pass]
    )
    if rules.call_needs == "nothing":
        yield "You need not hold a card of a suit to make it trump."
    else:
        bower = "The left bower is enough" if rules.call_needs == "natural_or_left" else "The left bower does not count"
        dealer = (
            "The dealer needs none to pick up."
            if rules.dealer_exempt
            else "This holds for the dealer too, unless forced."
        )
        yield f"To make a suit trump you must hold a card of it. {bower}. {dealer}"
    if rules.dealer_names_joker:
        yield "If the joker is turned up, the dealer at once names trump, takes it and discards."
    elif rules.joker:
        yield "If the joker is turned up, it counts as a spade and the bidding goes as usual."
    if rules.no_face_redeal != "off":
        duty = "must" if rules.no_face_redeal == "automatic" else "may"
        yield f"Before the lead, a player with no face card, ace or trump {duty} have the same dealer deal again."


def _alone(rules: Rules) -> Iterator[str]:
    if rules.go_alone:
        yield "The maker may go alone when calling. The rest of that side then sits out."
    else:
        yield "The maker may not go alone."
    if rules.partner_order_alone:
        yield "The dealer's partner who orders up in the first round must play alone."
    if rules.partners_best:
        yield "Partner's best: the partner may give a lone maker one card, and the maker then discards one."
    yield {
        "off": "Nobody may defend alone.",
        "vs_loner": "One defender may play alone against a lone maker.",
        "any": "One defender may play alone in any hand.",
    }[rules.defend_alone]
    if rules.loner_lead == "left_of_loner":
        yield "The player on a lone maker's left leads first."


def _play(rules: Rules) -> Iterator[str]:
    top = "the joker, " if rules.joker else ""
    yield f"Trumps rank: {top}the jack of trumps (right bower), its colour's other jack (left bower), then ace down."
    yield "The left bower is a trump, and is not of the suit printed on it."
    if rules.no_trump:
        yield "At no trump there are no bowers" + (", and the joker is the only trump." if rules.joker else ".")
    yield "The first player left of the dealer leads. Follow suit if you can; otherwise play any card."
    yield "The highest trump wins, or else the highest card of the suit led. The winner leads next."


def _score_table(who: str, table: tuple[int, ...], defenders: str) -> Iterator[str]:
    for value, group in groupby(range(5, -1, -1), key=table.__getitem__):
        counts = sorted(group)
        tricks = f"{counts[0]} to {counts[-1]}" if len(counts) > 2 else listed(counts, "or")
        points = counted(abs(value), "point") + (f" to {defenders}" if value < 0 else "") if value else "no points"
        yield f"{who} {tricks} trick{'s' * (counts != [1])}: {points}."


def _scoring(rules: Rules) -> Iterator[str]:
    defenders = {2: "the defender", 3: "each defender"}.get(rules.players, "the defenders")
    partnerships = table_for(rules).partnerships
    yield from _score_table("The makers take" if partnerships else "The maker takes", rules.score, defenders)
    if table_for(rules).has_loners:
        yield from _score_table("A lone maker takes", rules.score_alone, defenders)
    if rules.defend_alone != "off":
        yield f"A lone defender takes 3 or more tricks: {counted(rules.score_lone_defender, 'point')}."
    if rules.target:
        shared = " If the lead is then shared, play on." if rules.players == 3 else ""
        yield f"The first to {counted(rules.target, 'point')} wins.{shared}"
    elif rules.deals:
        yield f"A game is {counted(rules.deals, 'scored hand')}. The highest score wins, and a game can be drawn."
    else:
        yield "Play for as long as you like: no score ends the game."


def _irregularities(rules: Rules) -> Iterator[str]:
    lone = f", or {rules.renege_points_alone} in a lone hand" if table_for(rules).partnerships else ""
    yield f"A renege voids the hand and gives the other side {counted(rules.renege_points, 'point')}{lone}."
    yield "A renege can be put right until the offender's side plays to the next trick."
    yield "A misdeal scores nothing. A completed trick or hand stands, even if the wrong player led or dealt."


def rules_sections(rules: Rules) -> list[tuple[str, list[str]]]:
    sections = [
        ("The cards", _cards(rules)),
        ("Making trump", _bidding(rules)),
        *([("Going alone", _alone(rules))] if table_for(rules).partnerships else []),
        ("The play", _play(rules)),
        ("Scoring", _scoring(rules)),
        ("When something goes wrong (suggested; the referee decides)", _irregularities(rules)),
    ]
    return [(title, list(sentences)) for title, sentences in sections]
