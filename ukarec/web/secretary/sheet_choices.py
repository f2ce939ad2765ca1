"""How the secretary has asked for a file to be read. The choices travel in the page's address, so Back undoes one."""

from dataclasses import dataclass, replace

from werkzeug.datastructures import MultiDict

from ukarec.app.club.sheet_mappings import remembered_mappings
from ukarec.formats.entry import ReadOptions
from ukarec.model.errors import Suggestion
from ukarec.model.rules import Rules
from ukarec.web.secretary.common import club
from ukarec.web.site import site

#: A field for a column's meaning, or for a word's, is one of these and then the column's key or the word.
MEANING, WORD = "meaning of ", "word "
OTHER_CHOICES = ("date_order", "rules", "sheet", "team", "afresh")
Fields = dict[str, list[str]]


@dataclass(frozen=True)
class SheetChoices:
    fields: Fields

    @classmethod
    def of(cls, sent: MultiDict[str, str]) -> "SheetChoices":
        wanted = (name for name in sorted(sent) if name.startswith((MEANING, WORD)) or name in OTHER_CHOICES)
        return cls({name: values for name in wanted if (values := sorted(set(sent.getlist(name)) - {""}))})

    def one(self, name: str) -> str:
        return self.fields.get(name, [""])[0]

    def starting(self, prefix: str) -> dict[str, str]:
        return {name.removeprefix(prefix): self.one(name) for name in self.fields if name.startswith(prefix)}

    @property
    def date_order(self) -> str | None:
        return self.one("date_order") if self.one("date_order") in ("dmy", "mdy") else None

    def answered(self, answer: Suggestion) -> Fields:
        if answer.setting not in ("column", "word"):
            return self.fields | {answer.setting: list(answer.values)}
        prefix, pairs = MEANING if answer.setting == "column" else WORD, (one.rpartition("=") for one in answer.values)
        return self.fields | {prefix + key: [meaning] for key, _, meaning in pairs}

    def options(self) -> ReadOptions:
        given = ReadOptions(
            Rules.of(self.one("rules")) if self.one("rules") else None,
            date_order=self.date_order,
            columns=self.starting(MEANING),
            words=self.starting(WORD),
            sheets=tuple(self.fields.get("sheet", ())),
            teams=tuple(self.fields.get("team", ())),
        )
        if self.one("afresh"):
            return replace(club().reading(given), club_columns={})
        with site().reading() as archive:
            remembered = tuple(one.mapping for one in remembered_mappings(archive))
        return replace(club().reading(given), remembered=remembered)
