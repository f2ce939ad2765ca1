"""The shape of Euchre Game Notation (EGN) and its match files (EMN). Field names are the format's own."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, FailFast, Field
from pydantic.alias_generators import to_snake

from ukarec.model import limits

GAME_TYPE, MATCH_TYPE = "Euchre Game Notation", "Euchre Match Notation"
BIDDING, PLAY = "EUCHRE_BIDDING", "TRICK_PLAY"

_ONCE_SNAKE_CASE = (
    "fileType initialScore finalScore initialState upCard dealNumber phaseNumber isAlone aloneDefender cardExchanges "
    "playerCards callAnnotations playAnnotations alternativeLines branchIndex initialLead playerIds"
)
_OLD_NAMES = {to_snake(name): name for name in _ONCE_SNAKE_CASE.split()} | {
    "calls_annotations": "callAnnotations",
    "tricks_annotations": "playAnnotations",
    "match_id": "gameId",
    "matchId": "gameId",
    "max_deals": "num_deals",
}
#: The keys whose values the models below take as they are.
FREE_KEYS = ("games", "gameData", "playerIds", "matchFormat", "result")
_VIDEO_KEYS = ("timings", "views", "viewSwitches", "videoUrl", "layouts", "screens")


def modernised(value: Any) -> Any:
    """A game with the key names of version 1.4, and without video overlay data."""
    if isinstance(value, list):
        return [modernised(item) for item in value]
    if not isinstance(value, dict):
        return value
    # An old name beside its new one is left alone, to be refused as unknown.
    return {
        key if _OLD_NAMES.get(key) in value else _OLD_NAMES.get(key, key): modernised(item)
        for key, item in value.items()
        if key not in _VIDEO_KEYS
    }


SeatNumber = Annotated[int, Field(ge=0, le=3)]
Cards = Annotated[list[str], Field(max_length=10)]
Pair = Annotated[list[int], Field(max_length=2)]
Annotations = dict[Annotated[str, Field(pattern=r"^[0-9]{1,4}$")], Annotated[list[str], FailFast()]]


class _EgnModel(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class EgnPlayer(_EgnModel):
    name: str
    id: str | None = None
    playerIds: Annotated[list[dict[str, Any]], FailFast()] = []


class Ruleset(_EgnModel):
    std: bool = True
    min_rank: int = 9
    winning_score: int = 10
    num_deals: int = 0
    canadian: bool = False
    loner_lead: Literal["LEFT_OF_DEALER", "LEFT_OF_LONER"] = "LEFT_OF_DEALER"
    loner_march_score: int = 4
    loner_euchred_score: int = 2
    defend_alone: bool = False
    farmers: bool = False
    partners_best: bool = False
    go_under: bool = False
    joker: bool = False
    num_players: int = 4
    allow_no_trump: bool = False
    fast_break: bool = False
    four_trick_tokens: bool = False


class Metadata(_EgnModel):
    players: Annotated[list[EgnPlayer], Field(max_length=10)]
    initialScore: Pair
    finalScore: Pair | None = None
    gameId: str | None = None
    title: str | None = None
    description: str | None = None
    date: str | None = None
    ruleset: Ruleset = Ruleset()


class Exchange(_EgnModel):
    receiver: SeatNumber
    cards: Cards
    sender: Annotated[int, Field(ge=-1, le=3)] = -1


class Phase(_EgnModel):
    type: Literal["EUCHRE_BIDDING", "TRICK_PLAY"]
    phaseNumber: int | None = None
    calls: Annotated[list[str], Field(max_length=16)] = []
    isAlone: bool = False
    aloneDefender: Annotated[int, Field(ge=-1, le=9)] = -1
    discard: str | None = None
    cardExchanges: Annotated[list[Exchange], Field(max_length=4)] = []
    callAnnotations: Annotations = {}
    tricks: Annotated[list[Cards], Field(max_length=10)] = []
    playAnnotations: Annotations = {}
    initialLead: SeatNumber | None = None


Phases = Annotated[list[Phase], Field(max_length=2)]


class AlternativeLine(_EgnModel):
    branchIndex: Annotated[int, Field(ge=0)]
    phases: Phases


class InitialState(_EgnModel):
    dealer: SeatNumber
    upCard: str
    playerCards: Annotated[list[Cards], Field(max_length=10)] = []
    kitty: Annotated[list[str], Field(max_length=limits.CARDS_IN_A_LIST)] = []


class Deal(_EgnModel):
    dealNumber: int | None = None
    initialState: InitialState
    phases: Phases
    alternativeLines: Annotated[list[AlternativeLine], Field(max_length=limits.LINES), FailFast()] = []


class EgnGame(_EgnModel):
    fileType: Literal["Euchre Game Notation"]
    version: str
    metadata: Metadata
    deals: Annotated[list[Deal], Field(max_length=limits.HANDS), FailFast()]


class MatchMetadata(_EgnModel):
    players: Annotated[list[EgnPlayer], FailFast()]
    matchId: str | None = None
    title: str | None = None
    description: str | None = None
    date: str | None = None
    matchFormat: dict[str, Any] | None = None
    result: dict[str, Any] | None = None


class MatchGame(_EgnModel):
    gameIndex: int | None = None
    players: Annotated[list[str], Field(min_length=4, max_length=4)]
    gameData: dict[str, Any]


class Match(_EgnModel):
    fileType: Literal["Euchre Match Notation"]
    version: str
    metadata: MatchMetadata
    games: Annotated[list[Any], Field(max_length=limits.GAMES_IN_A_MATCH)]
    matchFormat: dict[str, Any] | None = None
    result: dict[str, Any] | None = None
