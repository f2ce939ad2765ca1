"""Share entrants among sections, and seed those who go through from them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, zip_longest
from string import ascii_uppercase

from ukarec.draws.knock_out import bracket_size, seed_order
from ukarec.draws.rounds import DrawnRound
from ukarec.model.errors import Suggestion, UkarecError, counted, listed

MOST_SECTIONS = len(ascii_uppercase)


class TieAtTheCutError(UkarecError):
    """More are level than there are places left, so the organiser must choose."""

    def __init__(self, section: str, tied: list[str], places: int) -> None:
        where = f" in section {section}" if section else ""
        super().__init__(
            f"{listed(tied)} are level{where} after every tie-break, with {counted(places, 'place')} left. "
            "Say who goes through.",
            suggestion=Suggestion("prefer", tuple(tied)),
        )
        self.section, self.tied, self.places = section, tied, places


def sections_in(past: Sequence[DrawnRound]) -> dict[str, str]:
    """Each entrant's section."""
    return {entrant: one.section for drawn in past for one in drawn for entrant in one.entrants if one.section}


def in_sections(entrants: Sequence[str], count: int, past: Sequence[DrawnRound]) -> dict[str, list[str]]:
    """The seeds are dealt to and fro, so that the sections are of like strength. A latecomer joins the smallest."""
    known = sections_in(past)
    names = sorted(set(known.values())) or (list(ascii_uppercase[:count]) if count > 1 else [""])
    sections = {name: [entrant for entrant in entrants if known.get(entrant) == name] for name in names}
    for entrant in (entrant for entrant in entrants if entrant not in known):
        fewest = min(map(len, sections.values()))
        smallest = [members for members in sections.values() if len(members) == fewest]
        smallest[-(fewest % 2)].append(entrant)
    return sections


def above_the_cut(section: str, places: Mapping[str, float], through: int, preferred: Sequence[str]) -> list[str]:
    """Best first. `places` are by the club's tie-breaks, and the organiser has `preferred` some to those level."""
    ranked = sorted(places, key=lambda entrant: (places[entrant], entrant not in preferred))
    if len(ranked) > through:
        last_in, first_out = ((places[one], one not in preferred) for one in ranked[through - 1 : through + 1])
        if last_in == first_out:
            tied = [entrant for entrant in ranked if places[entrant] == last_in[0]]
            raise TieAtTheCutError(section, tied, through - ranked.index(tied[0]))
    return ranked[:through]


def _turns(tier: list[str]) -> Iterator[list[str]]:
    for order in (tier, tier[::-1], [one for two in zip_longest(tier[1::2], tier[::2]) for one in two if one]):
        yield from (order[start:] + order[:start] for start in range(len(order)))


def seeded_apart(qualifiers: Sequence[Sequence[str]]) -> list[str]:
    """The sections' winners, then their runners-up and so on, with those of one section meeting as late as may be."""
    position = {seed: at for at, seed in enumerate(seed_order(bracket_size(sum(map(len, qualifiers)))))}
    section = {entrant: number for number, members in enumerate(qualifiers) for entrant in members}

    def early_meetings(seeds: list[str]) -> float:
        mates = ((i, j) for (i, one), (j, other) in combinations(enumerate(seeds), 2) if section[one] == section[other])
        return sum(len(position) ** -float((position[i] ^ position[j]).bit_length()) for i, j in mates)

    seeds: list[str] = []
    for tier in zip_longest(*qualifiers):
        seeds = min((seeds + order for order in _turns(list(filter(None, tier)))), key=early_meetings)
    return seeds
