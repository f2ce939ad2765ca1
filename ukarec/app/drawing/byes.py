"""Give each who sits out a bye, which is worth whatever the club says."""

from collections import Counter
from collections.abc import Iterator
from hashlib import sha256

from ukarec.app.drawing.storing import store_drawn_game, with_members
from ukarec.app.games.editing import withdraw_game
from ukarec.archive import places
from ukarec.archive.competitions import Competition
from ukarec.archive.connection import Archive
from ukarec.archive.nights import ClubNight
from ukarec.draws.rounds import DrawnRound, Pairing, sitters_of
from ukarec.draws.schedule import ROUND_ROBIN


def _sit_out_alike(rounds: list[DrawnRound]) -> bool:
    """Whether each section's entrants have as many byes as each other, as they may not if somebody joined or left."""
    byes = Counter(sitters_of(*rounds))
    counts = {(one.section, byes[entrant]) for drawn in rounds for one in drawn for entrant in one.entrants}
    return len(counts) == len(dict(counts))


def _due(competition: Competition) -> Iterator[tuple[str, int, Pairing]]:
    """Each bye's id, round and place. A knock-out's byes earn nothing."""
    rounds = [drawn for drawn in competition.rounds if not drawn[0].stage]
    if competition.form.kind == ROUND_ROBIN and not _sit_out_alike(rounds):
        return
    for number, drawn in enumerate(rounds[: competition.called], 1):
        for pairing in (pairing for pairing in drawn if pairing.table is None):
            whose = sha256(ascii(pairing.entrants).encode()).hexdigest()[:8]
            yield f"{competition.token}-{number}-bye-{whose}", number, pairing


def follow_the_draw(archive: Archive, competition: Competition, night: ClubNight) -> None:
    """Only the latest round's are added, so that one which the secretary has withdrawn stays so."""
    given, due = places.byes_of(archive, competition.token), list(_due(competition))
    for identifier in given.keys() - {identifier for identifier, *_ in due}:
        withdraw_game(archive, given[identifier], "the draw was changed")
    for identifier, number, pairing in due:
        if number == competition.called and identifier not in given:
            bye, members = with_members(archive, competition, number, pairing, id=identifier)
            store_drawn_game(archive, bye, members, night)
