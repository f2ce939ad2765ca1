"""The shape of Euchre Game Notation (EGN) and its match files (EMN). Field names are the format's own."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, FailFast, Field

from ukarec import limits

GAME_TYPE, MATCH_TYPE = "Euchre Game Notation", "Euchre Match Notation"
BIDDING, PLAY = "EUCHRE_BIDDING", "TRICK_PLAY"

_OLD_NAMES = {
    "file_type": "fileType",
    "initial_score": "initialScore",
    "final_score": "finalScore",
    "initial_state": "initialState",
    "up_card": "upCard",
    "deal_number": "dealNumber",
    "phase_number": "phaseNumber",
    "is_alone": "isAlone",
    "alone_defender": "aloneDefender",
    "card_exchanges": "cardExchanges",
    "player_cards": "playerCards",
    "calls_annotations": "callAnnotations",
    "call_annotations": "callAnnotations",
    "tricks_annotations": "playAnnotations",
    "play_annotations": "playAnnotations",
    "alternative_lines": "alternativeLines",
    "branch_index": "branchIndex",
    "initial_lead": "initialLead",
    "player_ids": "playerIds",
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


class _Model(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Player(_Model):
    name: str
    id: str | None = None
    playerIds: Annotated[list[dict[str, Any]], FailFast()] = []


class Ruleset(_Model):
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


class Metadata(_Model):
    players: Annotated[list[Player], Field(max_length=4)]
    initialScore: Pair
    finalScore: Pair | None = None
    gameId: str | None = None
    title: str | None = None
    description: str | None = None
    date: str | None = None
    ruleset: Ruleset = Ruleset()


class Exchange(_Model):
    receiver: SeatNumber
    cards: Cards
    sender: Annotated[int, Field(ge=-1, le=3)] = -1


class Phase(_Model):
    type: Literal["EUCHRE_BIDDING", "TRICK_PLAY"]
    phaseNumber: int | None = None
    calls: Annotated[list[str], Field(max_length=16)] = []
    isAlone: bool = False
    aloneDefender: Annotated[int, Field(ge=-1, le=3)] = -1
    discard: str | None = None
    cardExchanges: Annotated[list[Exchange], Field(max_length=4)] = []
    callAnnotations: Annotations = {}
    tricks: Annotated[list[Cards], Field(max_length=10)] = []
    playAnnotations: Annotations = {}
    initialLead: SeatNumber | None = None


Phases = Annotated[list[Phase], Field(max_length=2)]


class AlternativeLine(_Model):
    branchIndex: Annotated[int, Field(ge=0)]
    phases: Phases


class InitialState(_Model):
    dealer: SeatNumber
    upCard: str
    playerCards: Annotated[list[Cards], Field(max_length=4)] = []
    kitty: Annotated[list[str], Field(max_length=limits.CARDS_IN_A_LIST)] = []


class Deal(_Model):
    dealNumber: int | None = None
    initialState: InitialState
    phases: Phases
    alternativeLines: Annotated[list[AlternativeLine], Field(max_length=limits.LINES), FailFast()] = []


class EgnGame(_Model):
    fileType: Literal["Euchre Game Notation"]
    version: str
    metadata: Metadata
    deals: Annotated[list[Deal], Field(max_length=limits.HANDS), FailFast()]


class MatchMetadata(_Model):
    players: Annotated[list[Player], FailFast()]
    matchId: str | None = None
    title: str | None = None
    description: str | None = None
    date: str | None = None
    matchFormat: dict[str, Any] | None = None
    result: dict[str, Any] | None = None


class MatchGame(_Model):
    gameIndex: int | None = None
    players: Annotated[list[str], Field(min_length=4, max_length=4)]
    gameData: dict[str, Any]


class Match(_Model):
    fileType: Literal["Euchre Match Notation"]
    version: str
    metadata: MatchMetadata
    games: Annotated[list[Any], Field(max_length=limits.GAMES_IN_A_MATCH)]
    matchFormat: dict[str, Any] | None = None
    result: dict[str, Any] | None = None
