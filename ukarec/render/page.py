"""The replay page and the audit page: single files that work offline."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from ukarec.analysis.frames.annotated import Remarks, annotate_hands
from ukarec.analysis.frames.seat import seen_from
from ukarec.analysis.validation import Validation
from ukarec.model.record import Game
from ukarec.render.markup import asset, content_policy, harmless, render
from ukarec.render.page_data import add_chances, game_data
from ukarec.replayer.hand import HandReplay

if TYPE_CHECKING:
    from ukarec.analysis.audit.report import GameAudit
    from ukarec.analysis.review.chances import GameChances
    from ukarec.analysis.review.decisions import Review

# Frames stay plain JSON up to this size, which any browser reads and anyone can inspect.
_PLAIN_BYTES = 100_000
#: The label and address of a link back to wherever a page is served from.
Link = tuple[str, str]


class ReplayerParts(NamedTuple):
    """The parts of the replayer, each to be put in a page once and as it is."""

    style: Markup
    html: Markup
    script: Markup


def embedded_replayer(games: Mapping[str, Validation]) -> ReplayerParts:
    """One replayer for a page of many games, each under a key of your choosing.

        replayer = embedded_replayer({"7": checked, ...})

        <style>{{ replayer.style }}</style>                    in the head
        <a href="{{ replay_link('7', hand=3) }}">Replay</a>    anywhere, any number of times
        {{ replayer.html }}                                    at the end of the body
        <script>{{ replayer.script }}</script>                 after that

    A link opens its game in a dialog over the page. The styles touch only `.uk` elements, and every id starts `uk-`.
    Each game is stored deflated and is unpacked only when opened. For the page's Content-Security-Policy, pass the
    style and script, with your own, to `ukarec.render.markup.content_policy`.
    """
    stored = {
        key: _stored(_data(checked, checked.replay.hands, {}), pack=True)
        for key, checked in games.items()
        if checked.replay
    }
    return _replayer(stored, in_dialog=True)


def replay_link(game: str | None = None, hand: int | None = None, move: int | str | None = None) -> str:
    """The address, within its page, of a game, hand or move. Move 0 is the deal; or it is `end` or `finding`."""
    parts = {"replay": game, "hand": hand, "move": move}
    return "#" + urlencode({name: value for name, value in parts.items() if value is not None})


def replay_page(
    checked: Validation,
    hands: Sequence[HandReplay],
    remarks: Mapping[int, Remarks],
    seat: str | None = None,
    back: Link | None = None,
    review: "Review | None" = None,
    chances: "GameChances | None" = None,
) -> str:
    """A page that steps through these hands, below any review. With a `seat`, it holds only what that player saw."""
    assert checked.replay
    game, fragment = checked.replay.game, None
    if seat:
        (checked, hands), remarks = seen_from(game, hands, seat), {}
    data = _data(checked, hands, remarks, seat)
    if chances:
        add_chances(data, chances.before_hands)
    if review:
        from ukarec.render.review_html import review_fragment

        fragment = review_fragment(review, lambda hand, move: replay_link(None, hand, move))
    notes = [note for note in (None if seat else game.notes, chances and chances.source) if note]
    styles = ["review.css"] * bool(review)
    return _page("replay.html", game, data, seat, *styles, notes=notes, review=fragment, back=back)


def audit_page(checked: Validation, audit: "GameAudit", seat: str | None = None, back: Link | None = None) -> str:
    """A page that opens on the findings and prints a hand to a sheet, with the replay below.

    With a `seat`, the game is audited afresh on only what that player could see.
    """
    from ukarec.analysis.audit.report import SCORINGS, audit_game
    from ukarec.render.audit_sheets import sheets_of

    hands = [hand.hand for hand in audit.hands]
    if seat:
        checked, hands = seen_from(audit.replay.game, hands, seat)
        assert checked.replay
        answer = audit.answer
        asked = (answer.seat, answer.trick) if answer and answer.seat and answer.trick else None
        audit = audit_game(checked.replay, hands, asked)
    findings = checked.findings + [finding for hand in audit.hands for finding in hand.proven_by_search]
    remarks = {} if seat else {hand.hand.number: hand.remarks for hand in audit.hands}
    return _page(
        "audit.html",
        audit.replay.game,
        _data(replace(checked, findings=findings), hands, remarks, seat),
        seat,
        "audit.css",
        back=back,
        audit=audit,
        sheets=sheets_of(audit, seat),
        cautions=audit.cautions(checked.findings),
        totals={kind: total.score for kind, total in audit.totals.items()},
        scorings=SCORINGS,
        replay_link=replay_link,
    )


def _page(template: str, game: Game, data: dict[str, Any], seat: str | None, *styles: str, **values: Any) -> str:
    replayer = _replayer({"": _stored(data)}, in_dialog=False)
    style = Markup("".join([asset("page.css"), replayer.style, *map(asset, styles)]))
    return str(
        render(
            template,
            game=game,
            title=data["title"],
            details=data["details"],
            viewer=seat and game.seat_label(seat),
            replayer=replayer,
            style=style,
            policy=content_policy([style], [replayer.script]),
            **values,
        )
    )


def _replayer(stored: Mapping[str, tuple[bool, Markup]], in_dialog: bool) -> ReplayerParts:
    html = render("replayer.html", stored=stored, in_dialog=in_dialog)
    script = f'(() => {{\n"use strict";\n{asset("draw.js")}{asset("replayer.js")}}})();'
    return ReplayerParts(Markup(asset("cards.css") + asset("replayer.css")), html, Markup(script))


def _data(
    checked: Validation, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], seat: str | None = None
) -> dict[str, Any]:
    assert checked.replay
    game = checked.replay.game
    places = [f"{word} {label}" for word, label in (("Round", game.round), ("Table", game.table)) if label is not None]
    details = [game.event, game.venue, game.date and game.date.replace("T", " "), *places]
    return {
        "title": " v ".join(map(game.side_label, game.rules.sides)),
        "details": " · ".join(filter(None, details)),
        **game_data(game, annotate_hands(checked, hands, remarks, seat), seat),
    }


def _stored(data: dict[str, Any], pack: bool = False) -> tuple[bool, Markup]:
    """Whether the data is packed, and the text of the `<script>` element that holds it."""
    text = harmless(json.dumps(data, ensure_ascii=False, separators=(",", ":"))).replace("<", "\\u003c")
    if pack or len(text.encode()) > _PLAIN_BYTES:
        return True, Markup(base64.b64encode(zlib.compress(text.encode(), 9)).decode())
    return False, Markup(text)
