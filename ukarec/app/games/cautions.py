"""What a careful secretary would look at twice in a typed or corrected game. It may be so all the same."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from itertools import combinations

from ukarec.app.games.typed_games import ending_of, written_score
from ukarec.app.standings.scope import day_text
from ukarec.formats.sheets.reader.cells import split_pair
from ukarec.model.names import NameKind, look_alike, name_key
from ukarec.model.record import Game
from ukarec.replayer.game import Replay

_NEAR_FUTURE = timedelta(days=7)


def _score_cautions(game: Game) -> Iterator[str]:
    replay = Replay(game)
    yield from (finding.message for finding in replay.findings if finding.severity != "note")
    if game.kind == "game" and game.rules.target and not replay.finished:
        yield f"Nobody has reached {game.rules.target}, so this counts as unfinished, with no winner."
    (reason, winner), score = ending_of(game), game.final_score
    if reason == "forfeit" and winner and score and score[winner] < max(score.values()):
        yield (
            f"The forfeit gives the game to {game.side_label(winner)}, behind by "
            f"{score[winner]} to {max(score.values())}. Check which side won."
        )


def game_cautions(game: Game, roster: Iterable[str], before: Game | None = None) -> list[str]:
    """Nothing that was true `before` is repeated."""
    known = {name_key(name): name for name in roster}
    old = set(_score_cautions(before)) if before else set()
    found = [caution for caution in _score_cautions(game) if caution not in old]
    unchanged = set(map(before.read_player, before.players)) if before else set()
    for kind, name in map(game.read_player, game.players):
        if kind is not NameKind.MEMBER or name_key(name) in known or (kind, name) in unchanged:
            continue
        if "," not in name and split_pair(name)[1:]:
            found.append(f"{name} would be one new player. If they are two, give each a box.")
        elif alike := next((other for other in known.values() if look_alike(name, other)), None):
            found.append(f"{name} would be a new player. Did you mean {alike}?")
    return found


def date_cautions(iso_date: str | None) -> list[str]:
    if iso_date and date.fromisoformat(iso_date[:10]) > date.today() + _NEAR_FUTURE:
        return [f"{day_text(iso_date[:10])} is in the future. Check the date."]
    return []


def _results_by_side(game: Game) -> list[tuple[list[str], str, bool]]:
    """Each side's names, score and whether it was given the game, in an order that ignores how they were typed."""
    score, results = written_score(game), []
    for side in game.rules.sides:
        names = [game.read_player(seat).shown for seat in side]
        if game.teams and side in game.teams:
            names.append(game.teams[side].label)
        results.append((sorted(map(name_key, names)), str(score.get(side)), side == ending_of(game).winner))
    return sorted(results)


def repeated_games(games: dict[int, Game]) -> dict[int, int]:
    """For each of one night's games that has an earlier one's players and result, that one's key.

    Games that are said to be of different rounds are a rematch.
    """
    results = {key: (game.kind, _results_by_side(game)) for key, game in games.items()}
    repeats: dict[int, int] = {}
    for (earlier, one), (later, other) in combinations(games.items(), 2):
        rounds = {name_key(str(game.round)) for game in (one, other) if game.round is not None}
        if results[earlier] == results[later] and len(rounds) < 2:
            repeats.setdefault(later, earlier)
    return repeats
