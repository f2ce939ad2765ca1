"""The rules of evidence of docs/archive.md: when two records are one game, and when they only may be."""

from ukarec.archive.comparison import TITLE, RecordComparison
from ukarec.archive.line_ups import LineUps
from ukarec.archive.lookup_keys import TELLING_HANDS

_PLACE = ("round", "time", "game_number", "id")


def has_other_players(line_ups: LineUps) -> bool:
    """Whether too many names differ for the records to be one game or in doubt, whatever else they share."""
    return len(line_ups.differing) > max(len(line_ups.shared), 1)


def _same_play(two: RecordComparison) -> bool:
    """The same cards in most hands; or with no cards to compare, the same hands but for one."""
    alike, unlike = two.hands_by_cards
    if alike or unlike:
        return alike >= unlike
    alike, unlike = two.hands_by_points
    return alike >= TELLING_HANDS and unlike <= 1


def _other_cards(two: RecordComparison) -> bool:
    alike, unlike = two.hands_by_cards
    return unlike > alike


def _same_place(two: RecordComparison) -> bool:
    """The same day, and the same place in its draw. A player has one total a night."""
    return two.shares("day") and (two.shares(*_PLACE) or two.kind == "total")


def _same_players(two: RecordComparison) -> bool:
    return not two.names_differing


def _one_name_apart(two: RecordComparison) -> bool:
    return two.names_differing <= 1 < two.names_shared or _same_players(two)


def _same_occasion(two: RecordComparison) -> bool:
    return not two.labels_differing and not two.differs(TITLE)


def agrees(two: RecordComparison) -> bool:
    """They tell the same result of the same players and occasion, or one has no result yet."""
    told_alike = two.shares_a_result or two.one_is_blank
    return two.same_kind and _same_players(two) and not two.labels_differing and not two.conflicts and told_alike


def agrees_on_one_night(two: RecordComparison) -> bool:
    return two.shares("day") and agrees(two) and not two.differs(TITLE)


def is_one_game(two: RecordComparison, in_sheets: bool, side_by_side: bool) -> bool:
    """What the records prove by themselves. `side_by_side`: both are in the source being read."""
    if not two.same_kind or _other_cards(two):
        return False
    # A sheet's ids and plain numbers begin again each night.
    by_id = two.shares("id") and not in_sheets and not two.id_is_a_number
    if _same_play(two) and (any(two.hands_by_cards) or not side_by_side):
        return (_same_players(two) or two.is_respelt) and (by_id or not two.labels_differing)
    return _same_players(two) and _same_occasion(two) and _is_labelled_alike(two, by_id, in_sheets, side_by_side)


def _is_labelled_alike(two: RecordComparison, by_id: bool, in_sheets: bool, side_by_side: bool) -> bool:
    """Whether an id or a place in the draw makes one game of two records with the same players."""
    if two.conflicts:
        return by_id and two.shares("day") and not side_by_side and two.hands_by_points[1] <= 1
    if side_by_side:
        return two.shares("id") and not (in_sheets and not two.shares("day"))
    return by_id or (_fills_in(two) and (two.names_shared > 0 or two.shares("table")))


def _fills_in(two: RecordComparison) -> bool:
    """For records that do not conflict: the same place in a draw, a fixture's result, or a bare score's cards."""
    is_drawn_for_it = two.one_is_blank and two.shares("day", "round")
    is_its_play = two.gives_cards_for_a_score and two.shares("day") and two.same_final_score
    return _same_place(two) or is_drawn_for_it or is_its_play


def is_corrected(two: RecordComparison, scores_too: bool) -> bool:
    """Whether a dated row differs from the row that it replaces in just one name, its event or its score."""
    if not two.same_kind or not two.shares("day") or two.labels_differing or _other_cards(two):
        return False
    slips = two.names_differing + two.differs(TITLE) + two.conflicts
    return slips <= 1 and (scores_too or not two.conflicts) and (two.names_shared > 0 or two.shares_a_result)


def may_be_edited(two: RecordComparison) -> bool:
    """Whether a record could be a correction of one that is gone from its file."""
    if not two.same_kind or _other_cards(two):
        return False
    same_result = two.one_is_blank or (two.shares_a_result and not two.conflicts)
    if two.labels_differing:
        return same_result and _one_name_apart(two)
    return two.names_shared >= max(two.names_differing, 1) or (same_result and two.names_differing <= 1)


def doubt_about(two: RecordComparison, both_sheets: bool, side_by_side: bool) -> str | None:
    """The key in `doubts.REASONS` of why two records that are not proven one game may be, if they may."""
    if not two.same_kind or two.one_is_blank:
        return None
    if _other_cards(two):
        return "occasion" if two.shares("id") and _same_players(two) and not two.labels_differing else None
    if _same_play(two):
        return "cards" if two.names_shared >= two.names_differing else None
    if two.labels_differing or not _one_name_apart(two):
        return None
    if side_by_side:
        return "result" if agrees(two) and not two.differs(TITLE) else None
    return _doubt_across_files(two, both_sheets)


def _doubt_across_files(two: RecordComparison, both_sheets: bool) -> str | None:
    if _same_players(two) and (agrees(two) or two.same_final_score):
        return "result"
    if two.shares("id") or _same_place(two) or (two.shares(*_PLACE) and not two.differs(TITLE)):
        return "occasion"
    return "night" if two.shares("day") and (both_sheets or two.same_final_score) else None
