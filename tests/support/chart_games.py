"""Small made-up records for the tests of charts and of the report, and ways to read what was drawn."""

import json
from xml.etree import ElementTree

NAMES = ("Nia", "Eru", "Sam", "Wiki")
ODD_NAMES = ("$x^2$ \\frac{", "_Mārama", "<script>alert(1)</script>", "山田\x1b[31m\u202e" + "W" * 180)


def summary(maker, tricks, alone=False, **more):
    return {"summary": {"maker": maker, "trump": "H", "alone": alone, "tricks": tricks}, **more}


def record(*hands, names=NAMES, rules="euchre", **more):
    seats = {2: "NS", 3: "NES", 4: "NESW"}[len(names)]
    players = dict(zip(seats, names, strict=True))
    return {"format": "ukarec", "version": 1, "rules": rules, "players": players, "hands": list(hands), **more}


def result(names, north_south, east_west, **more):
    return record(names=names, final_score={"NS": north_south, "EW": east_west}, **more)


def saved(folder, *records, name="games.jsonl"):
    path = folder / name
    path.write_text("".join(json.dumps(one) + "\n" for one in records), encoding="utf-8")
    return path


def texts_in(svg):
    return [text.text for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
