"""The words of the grammar, and the forms that each may take."""

import re
from collections.abc import Callable
from functools import lru_cache, partial
from importlib.resources import files

from ukarec.formats.textlog.layout import KEYS
from ukarec.model.cards import parse_card, parse_trump
from ukarec.model.errors import UkarecError

GRAMMAR = files(__package__).joinpath("grammar.lark").read_text("utf-8")

#: The grammar's word comes first. Those after a bar are in the past tense.
_FORMS = """
    be is are | was were; have has | had; hold holds holding | held; go goes going | went; get gets | got;
    deal deals | dealt; turn turns | turned; turnup upcard; pass passes | passed; everyone everybody;
    order orders | ordered; pick picks | picked; take takes | took; assist assists | assisted;
    call calls names | called named; make makes | made; sit sits sitting | sat; discard discards | discarded;
    defend defends defending | defended; swap swaps | swapped; give gives | gave; misdeal | misdealt;
    lead leads | led; play plays playing | played; follow follows | followed; throw throws | threw thrown;
    trump trumps | trumped overtrumped; retract retracts | retracted; claim claims | claimed;
    concede concedes | conceded; stop stops | stopped; expose exposes shows | exposed showed dropped;
    win wins | won; march marches | marched; peg pegs | pegged; score scores; points point pts; pile piles;
    hand hands; maker caller; someone somebody; team side; didn't didnt; a an; and & +
"""
_TENSES = [[tense.split() for tense in f"{forms}|".split("|")] for forms in _FORMS.split(";")]
#: The grammar's word for each word that may be typed.
GRAMMAR_WORDS = {word: word for word in re.findall(r'"([a-z\'?]+)"', re.sub("//.*", "", GRAMMAR))}
GRAMMAR_WORDS |= {form: present[0] for present, past, *_ in _TENSES for form in (*present, *past)}
PAST_TENSE = frozenset(form for _, past, *_ in _TENSES for form in past)
ARTICLES = frozenset({"the", "his", "her", "their"})

#: What may stand in a player's place, until the hand shows who that is.
DEALER, MAKER, MAKERS, DEFENDERS = "dealer", "maker", "makers", "defenders"
NEXT = "next"
#: These stand for a card until the hand's trump is known.
BOWERS = {"right": "right bower", "left": "left bower"}
NUMBERS = {
    word: number
    for number, word in enumerate("none one two three four five six seven eight nine ten eleven".split())  # noqa: SIM905
}
ORDINALS = {"last": 5} | {
    word: number
    for words in ("first second third fourth fifth", "1st 2nd 3rd 4th 5th")
    for number, word in enumerate(words.split(), 1)
}
_OTHER_WORDS = " ".join([*KEYS, "bower no new game gap v vs versus ns ew"]).split()
_RESERVED = frozenset([*GRAMMAR_WORDS, *ARTICLES, *NUMBERS, *ORDINALS, *BOWERS, NEXT, *_OTHER_WORDS])


@lru_cache(maxsize=2048)
def _parsed_or_none(parse: Callable[[str], str], text: str) -> str | None:
    try:
        return parse(text)
    except UkarecError:
        return None


card_named, suit_named = partial(_parsed_or_none, parse_card), partial(_parsed_or_none, parse_trump)


def has_a_meaning(word: str) -> bool:
    """Whether a folded word could be read as something other than part of a name."""
    return word in _RESERVED or bool(card_named(word) or suit_named(word))
