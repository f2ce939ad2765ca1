"""Find a member who holds two seats of one game, under two of their spellings."""

import json
from collections import defaultdict
from typing import NamedTuple

from ukarec.archive.connection import Archive
from ukarec.archive.members import spelling_key
from ukarec.archive.people import People
from ukarec.model.names import name_key


class SeatedTwice(NamedTuple):
    #: The spelling that is not their name, and their name.
    spelling: str
    name: str
    games: list[int]

    @property
    def remark(self) -> str:
        return (
            f"{self.spelling} and {self.name} are at one table in game {self.games[0]}, so {self.spelling} is now a "
            f"member of their own. {self.name} keeps the other games that were theirs."
        )


def seated_twice(archive: Archive, people: People, games: list[int]) -> SeatedTwice | None:
    """The first such member in these games."""
    if not people.has_other_spellings:
        return None
    by_member: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    texts = {}
    for number, name, identifier, filed in archive.execute("SELECT * FROM spelling ORDER BY name").fetchall():
        by_member[people.by_spelling[number].key][key := spelling_key(name, identifier)].append(number)
        if not (identifier or filed):
            texts[key] = name
    query = """SELECT DISTINCT one.game FROM seat one JOIN seat other USING (game)
        WHERE one.game IN (SELECT value FROM json_each(?)) AND +one.spelling IN ({}) AND +other.spelling IN ({})"""
    for spellings in (spellings for _, spellings in sorted(by_member.items()) if len(spellings) > 1):
        every = [number for numbers in spellings.values() for number in numbers]
        label = people.by_spelling[every[0]].label
        for key in sorted(spellings.keys() & texts.keys(), key=lambda key: (key == name_key(label), key)):
            own, others = spellings[key], set(every).difference(spellings[key])
            sql = query.format(", ".join(map(str, own)), ", ".join(map(str, others)))
            if found := sorted(game for (game,) in archive.execute(sql, (json.dumps(games),))):
                return SeatedTwice(texts[key], label, found)
    return None
