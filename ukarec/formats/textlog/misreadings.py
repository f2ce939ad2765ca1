"""What to say of a line that cannot be read: the word at fault, and what to write in its place."""

from collections.abc import Sequence

from ukarec.engine.table import TRICKS
from ukarec.formats.textlog.forms import Clause
from ukarec.formats.textlog.layout import KEYS
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.tokens import CARDS, NEXT_TRICK, NUMBER, POINT_COUNT, TRICK, TRICK_COUNT, Token
from ukarec.formats.textlog.vocabulary import MEANINGS, VERB, has_a_meaning, suit_named
from ukarec.model.errors import UkarecError, closest, listed, quoted
from ukarec.model.names import look_alike

_CARD_HINT = " A card is a rank (7 8 9 10 J Q K A) and a suit (C D H S), JK for the joker, or ?? if nobody noted it."
_OF_BIDS = '"Ben away", "Ben pick it up", "Ben calls hearts", "Ben made hearts, took 3" or a trick\'s cards'
_OF_CARDS = '"Trick 2: Mere led KS, Ben played 8H", "Ben still has 8S", "Ben exposed 8S" or "Ben pile AD 7C 8D KC 9H"'
_OF_SCORES = '"Ben took 3", "Ben won trick 2", "Ben & Mere pegged 2", "Score before the hand 7-8" or "Score now 7-10"'
_SCORE_VERBS = ("took", "march", "euchred", "winners", "points", "score")
_CARD_VERBS = ("play", "lead", "ruff", "pile", "retract", "holds", "held", "expose")
_REMARK = 'Start a remark with "Note:".'
_HEDGES = frozenset({"maybe", "probably", "perhaps", "possibly", "or", "i", "unsure", "might", "may"})


def _examples(clause: Clause, line: Sequence[Token] = ()) -> str:
    """Lines of the kind that this one seems to be."""
    verbs, kinds = {clause.verb, *(one.value for one in line if one.kind == VERB)}, {one.kind for one in line}
    if not verbs.isdisjoint(_SCORE_VERBS) or not kinds.isdisjoint((TRICK_COUNT, POINT_COUNT)):
        return _OF_SCORES
    is_of_the_deal = "dealer" in verbs
    has_cards = clause.tricks or not kinds.isdisjoint((CARDS, TRICK)) or not verbs.isdisjoint(_CARD_VERBS)
    return _OF_CARDS if has_cards and not is_of_the_deal else _OF_BIDS


def _players(people: SeatNames) -> str:
    return listed(map(people.label, people.names), "or")


def _suggestion(word: str, ahead: Token, is_first: bool, people: SeatNames) -> str:
    likeliest = list(filter(None, people.names.values()))
    if ahead.value == ":":
        likeliest += [f"{key.capitalize()}:" for key in KEYS]
    elif is_first and ahead.kind == NUMBER:
        likeliest += ["Hand", "Game", "Trick", "Points:", "Score:"]
    words = [" ".join(phrase) for phrase, (kind, _) in MEANINGS.items() if kind == VERB and len(phrase) < 4]
    # The game has so many words that any other is somewhat like one of them.
    words = [one for one in (*words, "clubs", "diamonds", "hearts", "spades") if look_alike(word, one)]
    match = closest(word, likeliest) or closest(word, words)
    return f" Did you mean {quoted(match)}?" if match and match.casefold() != word else ""


def strange(token: Token, tokens: list[Token], at: int, clause: Clause, people: SeatNames) -> UkarecError:
    """For a word that means nothing, or a number that counts nothing."""
    word, found = token.text.casefold(), quoted(token.text)
    if word in _HEDGES:
        return doubt(token.text)
    if token.kind != NUMBER and has_a_meaning(word):
        return out_of_place(token, clause, tokens)
    is_beside_a_card = CARDS in (tokens[at - 1].kind, tokens[at + 1].kind)
    if len(word) <= 3 and (is_beside_a_card or word[0].isdigit() or (len(word) == 2 and suit_named(word[1]))):
        if token.kind == NUMBER and tokens[at + 1].kind == NUMBER:
            return UkarecError('Say what these numbers are, as in "Points: 0-2" or "Score now 7-10".')
        return UkarecError(f"{found} is not a card or a player.{_CARD_HINT}")
    if not any(people.names.values()) and not clause.seat:
        advice = ' If it is a name, add a line such as "Players: Aroha, Ben, Hēmi, Mere" above the first hand.'
    else:
        advice = f" The players are {_players(people)}; a line goes like {_examples(clause, tokens)}."
    has_names = any(people.names.values()) or clause.seat or tokens[at + 1].value == ":"
    suggestion = _suggestion(word, tokens[at + 1], not at, people) if has_names else ""
    return UkarecError(f"{found} is not a player, a card or a word of the game.{suggestion or advice} {_REMARK}")


def doubt(words: str) -> UkarecError:
    return UkarecError(
        f'{quoted(words)} leaves a doubt. Write ?? for a card you are not sure of, and put the rest after "Note:".'
    )


def expected(what: str, clause: Clause, found: Token) -> UkarecError:
    hint = _CARD_HINT if "card" in what else ""
    shown = quoted(found.text) if found.text else "nothing"
    return UkarecError(f'Expected {what} after "{clause.phrase}", but found {shown}.{hint}')


def no_player(clause: Clause, found: Token, people: SeatNames) -> UkarecError:
    return expected(f"a player ({_players(people)})", clause, found)


def no_deed(name: str, clause: Clause) -> UkarecError:
    return UkarecError(
        f"The line does not say what {quoted(name)} did. Write it like {_examples(clause)}. "
        'Put what a player only says after "Note:".'
    )


def no_name_for(token: Token) -> UkarecError:
    return UkarecError(f"Cannot tell who {quoted(token.text)} is. Write the player's name.")


def out_of_place(token: Token | str, clause: Clause, line: Sequence[Token] = ()) -> UkarecError:
    what = token if isinstance(token, str) else quoted(token.text)
    beside = f'with "{clause.phrase}"' if clause.phrase.strip(":") else "here"
    return UkarecError(f"Cannot use {what} {beside}. A line goes like {_examples(clause, line)}. {_REMARK}")


def out_of_order() -> UkarecError:
    return UkarecError(
        'Cannot tell the order of these cards. Give the trick and who led, as in "Trick 2: Mere led KS, Ben played 8H".'
    )


def check_trick_numbers(token: Token) -> None:
    if not all(NEXT_TRICK <= number <= TRICKS for number in token.value):
        raise UkarecError(
            f'There is no {quoted(token.text)}: tricks go from 1 to {TRICKS}. For a card left over, write "still has".'
        )
