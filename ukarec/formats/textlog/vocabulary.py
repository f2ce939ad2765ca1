"""The words that players use. In a phrase, `a|b` is either word and `a?` may be left out."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import product
from typing import Any

from ukarec.engine.table import HAND_SIZE
from ukarec.formats.textlog.layout import KEYS
from ukarec.model.cards import parse_card, parse_trump
from ukarec.model.errors import UkarecError
from ukarec.model.names import look_alike

Phrase = tuple[str, ...]

#: The kinds of token that a phrase can be. Cards, suits, numbers and names are the others.
VERB, ROLE, MANNER, BREAK, LINK, FILLER = "verb", "role", "manner", "break", "link", "filler"
CARD_COUNT = "card count"
DEALER, MAKER, MAKERS, DEFENDERS, PARTNER, SOMEONE, PRONOUN = (
    "dealer", "maker", "makers", "defenders", "partner", "someone", "he",
)  # fmt: skip

_PICKING_UP = "picks|picked it? up, takes|took it up"
_TRUMPING = "trumped|trumps|overtrumped|overtrumps|ruffed|ruffs it|in? with, over trumped|trumps it? with?, "
_TRUMPING += "trumped|overtrumped|overtrumps|ruffed|ruffs it|in?, trumps it|in, cut|cuts it|in?"
_THE_HAND = "the|this|that? hand|deal"
_VERBS = {
    "pass": "pass|passes|passed|away|passing",
    "turn_down": "turn|turns|turned it? down",
    "all_pass": "all|everyone|everybody|others|rest else? pass|passes|passed|away, all said away",
    "order": f"order|orders|ordered it? up?, order|orders|ordered him|her|them up, pick|picking it? up, pickup, "
    f"take it up, assist|assists|assisted, {_PICKING_UP}",
    "tell": "told|tells",
    "call": "call|calls|called|calling|name|names|named|chose|chooses|picked|went|goes",
    "alone": "going|goes|go|went it? alone, plays|played|playing alone, plays|played|playing? a? loner, alone|solo, "
    "plays|played|playing? a? lone hand, "
    "going|goes|went solo, going|goes|went|playing? on his|her|their own, went|goes? by himself|herself",
    "partnered": "with a|his|her|their? partner, not alone",
    "discard": "discard|discards|discarded|discarding|buries|buried",
    "no_discard": "didn't|didnt|never|hasn't|hadn't discard|discarded, did|has|had not discard|discarded, "
    "forgot|forgets|failed to discard, no discard",
    "play": "play|plays|played|playing, follow|follows|followed suit?, threw|throws|thrown off|away, "
    "threw|throws|chucked|dumped|sloughed|sluffed|pitched|produced, put|puts|laid|lays down, puts|put|laid, "
    "covered|covers|beat|beats it? with",
    "ruff": _TRUMPING,
    "lead": "lead|leads|led|leading off|back?, first|opening lead, opened|opens, led|leads|went|played first, "
    "came|comes out, started|starts off? with",
    "pile": "pile|piles|stack",
    "retract": "retract|retracts|retracted, take|takes|took it? back",
    "give": "give|gives|gave|given, partner best",
    "defend": "defend|defends|defending|defended alone",
    "swap": "swap|swaps|swapped, go|goes|went|going under",
    "redeal": "redeal|redealt, no face no ace no trump",
    "misdeal": "misdeal|misdeals|misdealt",
    "sat_out": "sat|sits|sitting out",
    "stopped": "play|hand|game|i|we|they? stopped|stops|halted|abandoned play? there|here?, unfinished, "
    "i|we|they? stopped|halted the play|hand|game there|here?, play|hand? not finished, the? rest not played, "
    "nobody|noone has|had? led|played yet, no one has|had? led|played yet, no cards|card played|led yet",
    "thrown_in": "thrown|throw in, passed out",
    "claim": "claim|claims|claimed",
    "concede": "concede|concedes|conceded",
    "dealer": "deals|dealt|deal|dealing, is|was the? dealer, deals|dealt the|this hand",
    "turn_up": "turn|turned|turns|flipped up, turnup|upcard|up|turned|flipped, up|top|turn card",
    "holds": "holds|hold|held|has|had|have|holding|hand|hands, was|were|cards|hand|hands|as dealt, "
    "dealt hand|hands|cards",
    "held": "still, still|left? in his|her|their? hand|hands, left over?, leftover|remaining|unplayed, not played, "
    "kept|keeps, the? other cards, at the end, ended|finished up? with",
    "expose": "expose|exposes|exposed|shows|showed|shown|flashed|flashes|revealed|dropped|drops, face up, fell out?",
    "kitty": "kitty, in the kitty",
    "made": "made|makes|make it|them?, called it",
    "maker": "caller, is|was the? maker|caller",
    "trump": "trump|trumps suit?",
    "took": "took|takes|taking|taken|won|wins|winning|winner it?, got|gets|get, tricks",
    "march": "march|marched|marches, took|won|got every trick, took|won|got the lot",
    "euchred": "euchred, got euchred|set, was|were set",
    "winners": "winners, trick winners, tricks won by, tricks to",
    "points": "pegged|pegs|pegging|scored|marked up?, points|pts, team|side|pair|they|we pegged|pegs|scored, "
    "they|we? put up, they|we put|marked, wrote|writes|written down, gave themselves",
    "score": "score|scores|scoreboard|scoresheet shows|reads|went?, score sheet|card|board shows|reads?",
    "unnoted": "not noted|known|remembered|recorded|seen|sure, unknown|forgotten|forgot|missing|dunno, no idea, "
    "i|we? can't|cant|cannot|don't|dont remember|recall|know, nobody|noone remembers|knows|noted, "
    "no one remembers|knows, nobody|noone can|could remember, no one can|could remember",
}
_ROLES = {
    DEALER: "dealer",
    MAKER: "maker",
    MAKERS: "makers|callers",
    DEFENDERS: "defenders|opponents|opposition, the? other side|team|pair",
    PARTNER: "his|her|their? partner",
    SOMEONE: "someone|somebody",
    PRONOUN: "he|she|they|who",
}
#: How or when something was done.
_MANNERS = {
    "out_of_turn": "out of turn, too early|soon",
    "first_bid": "as the first bid",
    "round_one": "first|1st round, round 1|one",
    "round_two": "second|2nd round, round 2|two, second time round|around",
    "twice": "twice, both rounds",
    "forced": "had|has to, forced to?, stuck",
    "later": "later on?",
    "rest": "the? rest, the remaining tricks, the other",
    "before": f"before|beforehand, before {_THE_HAND}, going in, at the? start, at the? start of {_THE_HAND}",
    "after": f"now|after|afterwards, after {_THE_HAND}, making it, new",
}
_OTHERS = {
    BREAK: {"and": "and|but|while|whilst|&|+", "then": "then"},
    LINK: {"by": "by|from", "at": "on|in|at|to|for|during"},
    FILLER: {
        "": "the|a|an|it|is|are|was|were|been|with|of|his|her|their|its|just|also|already|only|so|again|more|"
        "card|cards|suit|say|says|said|both|bidding|bid|bids|accidentally|anyway|very|found, by accident|mistake, "
        "on the table|floor|board, in total, altogether|overall|immediately, straight|right away, "
        "in order, the|that|this trick, to everyone|everybody, off suit, offsuit",
    },
}
_A_CARD_TOO_MANY = "a|an|one? extra|spare|sixth|6th card, a|one|1 card too many, too many cards"


def _spelt_out(phrases: str) -> Iterator[Phrase]:
    for phrase in phrases.split(", "):
        choices = [[*word.removesuffix("?").split("|"), *[""] * word.endswith("?")] for word in phrase.split()]
        yield from (tuple(filter(None, words)) for words in product(*choices))


#: The kind and meaning of each phrase.
MEANINGS: dict[Phrase, tuple[str, Any]] = {
    phrase: (kind, meaning)
    for kind, table in {**_OTHERS, MANNER: _MANNERS, ROLE: _ROLES, VERB: _VERBS}.items()
    for meaning, phrases in table.items()
    for phrase in _spelt_out(phrases)
} | {(mark,): (BREAK, mark) for mark in ",;|/:"}
MEANINGS |= dict.fromkeys(_spelt_out(_A_CARD_TOO_MANY), (CARD_COUNT, HAND_SIZE + 1))
#: The lengths of the phrases that start with each word, longest first.
PHRASE_LENGTHS: dict[str, list[int]] = {}
for _phrase in sorted(MEANINGS, key=len, reverse=True):
    if len(_phrase) not in (_lengths := PHRASE_LENGTHS.setdefault(_phrase[0], [])):
        _lengths.append(len(_phrase))

#: Said of a dealer who has been ordered up, these are no second bid.
PICKING_UP = frozenset(map(" ".join, _spelt_out(_PICKING_UP)))
NUMBERS = {"none": 0, "nothing": 0, "nil": 0, "zero": 0} | {
    word: number
    for number, word in enumerate("one two three four five six seven eight nine ten eleven".split(), 1)  # noqa: SIM905
}
ORDINALS = {
    word: number
    for words in ("first second third fourth fifth", "1st 2nd 3rd 4th 5th")
    for number, word in enumerate(words.split(), 1)
}
RANK_WORDS = {rank: rank.upper() for rank in "789tjqka"} | {
    "10": "T", "seven": "7", "eight": "8", "nine": "9", "ten": "T", "jack": "J", "queen": "Q", "king": "K", "ace": "A",
}  # fmt: skip
NEXT = "next"
#: These stand for a card until the hand's trump is known. `A*` is the ace of trumps, and `?*` some trump.
OF_TRUMPS, RIGHT_BOWER, LEFT_BOWER = "*", "J*", "L*"
#: Words of a complaint or a question, which tell what is disputed and are no evidence.
ALLEGING = (
    r"reneg\w*|revok\w*|accus\w*|disput\w*|complain\w*|object(?:s|ed)|reckons?|thinks?|thought|insists?|den(?:y|ies)|"
    r"argu\w+|should|shouldnt|instead|wants?|ask(?:s|ed)|notic\w+|rais\w+|cheat\w*|wrong\w*|agree\w*|"
    r"(?:didn.?t|doesn.?t|not|never|failed to) (?:follow\w*|have|hold)|(?:had|has|holds|held|with) no|"
    r"called me|void|show\w+ out|out of (?:club|diamond|heart|spade|trump)s|even though|although|because|"
    r"when|quer(?:y|ies|ied)|point\w+ out|says? (?:that|an?|the|s?he|it|they|there)|for (?:a|the) (?:march|euchre)|"
    r"earlier|previously|already played|before that|thinking|\w+n['’]t|"
    r"(?:before|during|after) (?:the )?(?:first lead|lead|play|bidding|next deal)|(?:every\w+|all|others) followed|"
    r"(?:not sure|no idea|(?:don|can).?t (?:know|remember)) (?:who|what|which|the)"
)

_OTHER_WORDS = "trick no nothing game gap v vs versus id all last right bower x xx something ns ew"
_RESERVED = frozenset(
    [*(word for phrase in MEANINGS for word in phrase), *" ".join([*KEYS, _OTHER_WORDS]).split(), *NUMBERS, *ORDINALS]
)
_TELLING_WORDS = (
    "alone away passes ordered picked calls called made deals dealt dealer leads discards discarded claims concedes "
    "euchred march pegged misdeal redeal exposed trumped bower joker clubs diamonds hearts spades"
)


@lru_cache(maxsize=2048)
def _parsed_or_none(parse: Callable[[str], str], text: str) -> str | None:
    try:
        return parse(text)
    except UkarecError:
        return None


card_named, suit_named = partial(_parsed_or_none, parse_card), partial(_parsed_or_none, parse_trump)


def is_a_slip_for_a_word(word: str) -> bool:
    """Whether a word that means nothing may be a card, a suit or a word of the game, mistyped."""
    is_like_a_card = any(map(str.isdigit, word)) or (len(word) == 2 and (word[0] in "jqk" or word[1] in "cd"))
    return is_like_a_card or (word not in _RESERVED and any(look_alike(word, one) for one in _TELLING_WORDS.split()))


def has_a_meaning(word: str) -> bool:
    """Whether a folded word could be read as something other than part of a name."""
    return word in _RESERVED or word == NEXT or bool(card_named(word) or suit_named(word))
