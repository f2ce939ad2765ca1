"""The commands' options, as the keywords of the Python API."""

import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from numbers import Integral
from typing import Any, TypedDict

from ukarec.app.club.league import one_of
from ukarec.app.reading.stated import ReadingChoices, amendments, read_mapping
from ukarec.archive.selection import OUTCOMES, Filters
from ukarec.model.errors import Suggestion, UkarecError, did_you_mean, listed, quoted
from ukarec.model.rules import PRESETS, Rules, parse_rules, parse_setting

Path = str | os.PathLike[str]
#: For an option that may be repeated.
Texts = str | Iterable[str]


class ReadKeywords(TypedDict, total=False):
    rules: Rules | Mapping[str, Any] | Path | None
    rule: Mapping[str, Any] | Texts | None
    force_rules: bool
    date_order: str | None
    club: Path | None
    mapping: Path | None
    word: Mapping[str, str] | Texts | None
    column: Mapping[str, str] | Texts | None
    sheet: Texts | None
    team: Texts | None


class FilterKeywords(ReadKeywords, total=False):
    game: int | str | None
    answer: str | None
    player: Texts | None
    partner: str | None
    opponent: Texts | None
    since: str | date | None
    until: str | date | None
    season: str | int | None
    round: int | str | Iterable[int | str] | None
    event: str | None
    ruleset: str | None
    outcome: Texts | None
    has_findings: bool | None


class RankingKeywords(FilterKeywords, total=False):
    match_points: str | Sequence[float] | None
    tie_breaks: str | Sequence[str] | None
    bye: str | float | None
    forfeit: float | None
    best: int | str | None
    rank_by: str | None
    min_games: int | None
    called_on_time: bool | None
    count_playoffs: bool | None
    table: str | None
    per: str | None


class Keywords:
    """Keywords that are checked as they are read, since nothing has checked their names or types."""

    def __init__(self, given: Mapping[str, Any], allowed: Iterable[str]) -> None:
        self.given, self.allowed = given, sorted(allowed)
        for name in given.keys() - set(self.allowed):
            raise UkarecError(
                f"There is no option {quoted(name)} here.{did_you_mean(name, self.allowed)} "
                f"The options are {listed(self.allowed)}."
            )

    def text(self, name: str) -> str | None:
        value = self.given.get(name)
        return None if value is None else _text(name, value)

    def texts(self, name: str) -> tuple[str, ...]:
        value = self.given.get(name)
        if value is None:
            return ()
        several = value if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
        return tuple(_text(name, one) for one in several)

    def choice(self, name: str, choices: Iterable[str]) -> str | None:
        value = self.given.get(name)
        return None if value is None else one_of(choices, name, value)

    def flag(self, name: str) -> bool | None:
        if (value := self.given.get(name)) not in (None, True, False):
            raise UkarecError(f"{name} cannot be {quoted(value)}. Give True or False.")
        return None if value is None else bool(value)

    def _meanings(self, name: str, example: str) -> dict[str, str]:
        if isinstance(value := self.given.get(name), Mapping):
            return {_text(name, odd): _text(name, usual) for odd, usual in value.items()}
        return amendments(self.texts(name), example)

    def reading(self) -> ReadingChoices:
        rules, rule, mapping = self.given.get("rules"), self.given.get("rule"), self.text("mapping")
        is_a_name = rules is None or isinstance(rules, str | os.PathLike)
        return ReadingChoices(
            pick=self.text("game"),
            preset=self.text("rules") if is_a_name else parse_rules(rules),
            changes=dict(rule if isinstance(rule, Mapping) else map(parse_setting, self.texts("rule"))),
            force_rules=bool(self.flag("force_rules")),
            date_order=self.choice("date_order", ("dmy", "mdy")),
            mapping=read_mapping(mapping) if mapping else None,
            words=self._meanings("word", 'word={"Green": "side 1"}'),
            columns=self._meanings("column", 'column={"Who bid": "caller"}'),
            sheets=self.texts("sheet"),
            teams=self.texts("team"),
        )

    def filters(self) -> Filters:
        return Filters(
            players=self.texts("player"),
            partner=self.text("partner"),
            opponents=self.texts("opponent"),
            since=self.text("since"),
            until=self.text("until"),
            season=self.text("season"),
            rounds=self.texts("round"),
            event=self.text("event"),
            ruleset=self.choice("ruleset", PRESETS),
            outcomes=tuple(one_of(OUTCOMES, "outcome", outcome) for outcome in self.texts("outcome")),
            findings=self.flag("has_findings"),
        )

    def worded(self, message: str, suggestion: Suggestion | None) -> str:
        """The message, then a sentence such as `Use date_order="dmy" or date_order="mdy".`"""
        if suggestion is None or suggestion.setting not in (*self.allowed, "by"):
            return message
        name, values = suggestion.setting, [quoted(value, 200) for value in suggestion.values]
        if name == "column" and values:
            # A mapping of columns is needed whole.
            return f"{message} Use column=[{', '.join(values)}]."
        return f"{message} Use {listed((f'{name}={value}' for value in values), 'or') or f'the option {name}'}."


def _text(name: str, value: object) -> str:
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    if isinstance(value, bool) or not isinstance(value, str | Integral | date):
        raise UkarecError(f"{name} cannot be {quoted(value)}. Give one text or whole number.")
    return value.isoformat()[:10] if isinstance(value, date) else str(value)
