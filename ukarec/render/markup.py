"""The templates and assets behind every page, and what keeps a page closed to the outside."""

import base64
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from ukarec.model.cards import MASK, SUIT_NAMES, card_label
from ukarec.model.errors import counted, listed
from ukarec.model.rounding import half_up
from ukarec.model.rule_words import rules_in_words

# Control characters, lone surrogates and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_RANK_NAMES = {"T": "10", "J": "jack", "Q": "queen", "K": "king", "A": "ace", "?": "some card"}


def harmless(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text)


@cache
def asset(name: str) -> str:
    return (files("ukarec.render") / "assets" / name).read_text(encoding="utf-8")


def card_name(card: str) -> str:
    """A card as a screen reader should say it."""
    if card in ("JK", "??"):
        return "joker" if card == "JK" else "card"
    return f"{_RANK_NAMES.get(card[0], card[0])} of {SUIT_NAMES.get(card[1], 'some suit')}"


TEMPLATE_GLOBALS: dict[str, Any] = {
    "spellings": list(MASK),
    "card_name": card_name,
    "card_label": card_label,
    "suit_names": SUIT_NAMES,
    "listed": listed,
    "rules_in_words": rules_in_words,
    "counted": counted,
    "half_up": half_up,
}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FunctionLoader(asset), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    templates.globals.update(TEMPLATE_GLOBALS)
    return templates


def render(template: str, **values: Any) -> Markup:
    return Markup(harmless(_templates().get_template(template).render(values)))


def content_policy(styles: Iterable[str], scripts: Iterable[str]) -> str:
    """A Content-Security-Policy that allows these exact `<style>` and `<script>` texts, and no request at all."""

    def allowed(texts: Iterable[str]) -> str:
        digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in texts)
        return " ".join(f"'sha256-{digest}'" for digest in digests) or "'none'"

    return (
        f"default-src 'none'; style-src {allowed(styles)}; script-src {allowed(scripts)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
