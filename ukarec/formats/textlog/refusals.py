"""What to say of a line that cannot be read: the words at fault, and what to write in their place."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import chain

from ukarec.engine.table import HAND_SIZE
from ukarec.formats.textlog.clause import Clause
from ukarec.formats.textlog.layout import KEYS
from ukarec.formats.textlog.people import SeatNames
from ukarec.formats.textlog.text import DASHES
from ukarec.formats.textlog.tokens import CARDS, NAME, STRANGE, Lexer, Token
from ukarec.formats.textlog.vocabulary import GRAMMAR, GRAMMAR_WORDS, card_named
from ukarec.model.cards import COMPASS, SUIT_NAMES, UNKNOWN
from ukarec.model.errors import UkarecError, closest, listed, quoted
from ukarec.model.names import look_alike

CARD_HINT = "A card is a rank (7 8 9 10 J Q K A) and a suit (C D H S), JK for the joker, or ?? if nobody noted it."
_REMARK = 'Put doubts, reasons and anything else on a line that starts with "Note:".'
_EXAMPLE_NAMES = dict(zip(COMPASS, ("Ben", "Mere", None, None), strict=True))
_EXAMPLES_SHOWN = 2
_QUERY = re.compile(r"[(\[] ?\?++ ?[)\]]|[^\W\d]{2}\?|^\?\W*+$")
_EITHER = re.compile(r"(?<![\w/])(\w++) ?/ ?(\w++)(?! ?/)")
_ONE_CARD_TWICE = re.compile(r"\ban? (?:club|diamond|heart|spade|card)\s*+(?:[(:]|, the\b)", re.I)
_LIKE_A_CARD = re.compile(r"[0-9][0-9o]?[a-z]|[jqk][a-z]")
_MINUS = re.compile(rf"[a-z] [{DASHES}][0-9]{{1,2}}(?![^\s,.{DASHES}])", re.I)


def typed(tokens: Sequence[Token]) -> str:
    return " ".join(token.text for token in tokens)


def doubt(words: str) -> UkarecError:
    return UkarecError(
        f"{quoted(words)} leaves a doubt. Give only what is sure, with ?? for an unknown card. {_REMARK}"
    )


def check_the_marks(text: str) -> None:
    """Most punctuation means nothing. `8S (?)`, `8S/9S` and `-2` would lose their meaning without it."""
    if query := "?" in text and _QUERY.search(text):
        raise doubt(text[text.rfind(" ", 0, query.start()) + 1 : query.end()])
    if (either := "/" in text and _EITHER.search(text)) and card_named(either[1]) and card_named(either[2]):
        raise doubt(either[0])
    if twice := _ONE_CARD_TWICE.search(text):
        raise UkarecError(f'After {quoted(twice[0])}, cannot tell one card from two. Name one, or put "and" between.')
    if _MINUS.search(text):
        raise UkarecError('Points below zero go on a line of their own, such as "Points: NS -1, EW 0".')


def check_a_last_question_mark(clause: Clause) -> None:
    """After a card, `?` is another card only where it could be the next of a trick, a pile or a whole hand."""
    cards, verb = clause.cards, clause.verb
    if len(cards) == 1 or cards[-2] == UNKNOWN:
        return
    is_a_run = verb == "pile" or (verb in ("play", "lead") and (len(cards) > 2 or not clause.seat))
    is_a_whole_hand = verb in ("holds", "dealt") and len(cards) == HAND_SIZE
    if len(cards) > HAND_SIZE or not (is_a_run or is_a_whole_hand):
        raise doubt("?")


def unread(tokens: list[Token], piece: list[Token], people: SeatNames) -> UkarecError:
    """`piece` is the first that does not parse by itself."""
    at = next((at for at, token in enumerate(tokens) if token.kind == STRANGE), None)
    if at is None:
        return UkarecError(f"Cannot read {quoted(typed(piece))}. {_advice(piece if len(piece) > 1 else tokens)}")
    word, found = tokens[at].value, quoted(tokens[at].text)
    if "?" in word:
        return doubt(tokens[at].text)
    if _LIKE_A_CARD.fullmatch(word):
        return UkarecError(f"{found} is not a card or a player. {CARD_HINT}")
    hint = ""
    if not at and not any(people.names.values()):
        hint = 'If it is a name, add a line such as "Players: Aroha, Ben, Hēmi, Mere" above the first hand. '
    elif match := _likeliest_word(word, not at, people):
        hint = f"Did you mean {quoted(match)}? "
    elif not at:
        hint = f"The players are {listed(map(people.label, people.names))}. "
    advice = _advice(tokens[:at] if at > 2 else tokens)
    return UkarecError(f"{found} is not a player, a card or a word of the log. {hint}{advice}")


def _likeliest_word(word: str, starts_the_line: bool, people: SeatNames) -> str | None:
    if starts_the_line:
        names = [name.split()[0] for name in people.names.values() if name.strip()]
        keys = [f"{key.capitalize()}:" for key in KEYS if key[0] == word[0] and look_alike(word, key)]
        return closest(word, [*(name for name in names if abs(len(name) - len(word)) <= 1), *keys])
    return closest(
        word, [one for one in (*GRAMMAR_WORDS, *SUIT_NAMES.values()) if look_alike(word, one) and word != "note"]
    )


@cache
def _examples() -> dict[str, set[str]]:
    """The example beside each form of the grammar, and its terminals."""
    people = SeatNames(_EXAMPLE_NAMES)
    texts = re.findall(r"-> \w+ +// (.*)", GRAMMAR)
    return {text: {token.kind for token in Lexer(text, people).tokens} for text in texts}


def _advice(tokens: list[Token]) -> str:
    """The examples that share most with a line, a rare word counting for more than a common one."""
    kinds, examples = {token.kind for token in tokens}, _examples()
    if not kinds - {NAME, CARDS, STRANGE}:
        kinds |= {"trick", "still"} if CARDS in kinds else {"make", "take"}
    uses = Counter(chain(*examples.values()))

    def likeness(text: str) -> tuple[float, int]:
        return sum(1 / uses[kind] for kind in sorted(kinds & examples[text])), -len(examples[text])

    best = sorted(examples, key=likeness, reverse=True)[:_EXAMPLES_SHOWN]
    return f"Write it like {listed(map(quoted, best), 'or')}. {_REMARK}"
