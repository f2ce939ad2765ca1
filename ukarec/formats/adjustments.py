"""Match points taken from a side or given to it, as people write them: `Stag -1, late card`."""

import re
from collections.abc import Mapping
from typing import Any

from ukarec.model.errors import UkarecError, listed, quoted
from ukarec.model.names import name_key, tidy_name

_POINTS = re.compile(
    r"(?<![^\s:])(?P<sign>[-−–+]?) ?(?P<points>[0-9]{1,4})(?![0-9]|[.,][0-9])(?: ?(?:points?|pts?)\b)?[\s,:]*", re.I
)
_BEFORE_THE_POINTS = re.compile(r"(?:[\s:]|\b(?:lose|loses|docked|deducted|minus)\b)+$", re.I)


def read_adjustment(text: str, labels: Mapping[str, str]) -> dict[str, Any]:
    """`labels` has each side's team or players. Points with no sign are taken off. The reason is the rest, as it is."""
    sides = {name_key(label): side for side, label in labels.items() if label} | {name_key(one): one for one in labels}
    for found in _POINTS.finditer(text, 0, 500):
        if side := sides.get(name_key(_BEFORE_THE_POINTS.sub("", text[: found.start()]))):
            points = int(found["points"]) * (1 if found["sign"] == "+" else -1)
            return {"side": side, "points": points, "reason": text[found.end() :]}
    names = [label or side for side, label in labels.items()]
    raise UkarecError(
        f"{quoted(tidy_name(text))} is not a deduction. Name {listed(names, 'or')}, then whole match points and any "
        f'reason, like "{names[0]} -1, late card".'
    )
