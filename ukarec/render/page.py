"""The replay page and the audit page: single files that work offline."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from ukarec.checked import Checked
from ukarec.frames.seat import seen_from
from ukarec.frames.story import Remarks, chapters_of
from ukarec.frames.wire import game_data
from ukarec.record import Game
from ukarec.render.markup import asset, content_policy, harmless, render
from ukarec.replayer.hand import HandReplay

if TYPE_CHECKING:
    from ukarec.auditor.report import GameAudit

# Frames stay plain JSON up to this size, which any browser reads and anyone can inspect.
_PLAIN_BYTES = 100_000


class Replayer(NamedTuple):
    """The parts of the replayer, each to be put in a page once and as it is."""

    style: Markup
    html: Markup
    script: Markup


def embedded_replayer(games: Mapping[str, Checked]) -> Replayer:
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
    """The address, within its page, of a game, hand or move. Move 0 is the deal and `"end"` the result."""
    parts = {"replay": game, "hand": hand, "move": move}
    return "#" + urlencode({name: value for name, value in parts.items() if value is not None})


def replay_page(
    checked: Checked, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], seat: str | None = None
) -> str:
    """A page that steps through these hands. With a `seat`, it holds only what that player could see."""
    assert checked.replay
    game = checked.replay.game
    if seat:
        (checked, hands), remarks = _cut_down(game, hands, seat), {}
    notes = None if seat else game.notes
    return _page("replay.html", game, _data(checked, hands, remarks, seat), seat, notes=notes)


def audit_page(checked: Checked, audit: "GameAudit", seat: str | None = None) -> str:
    """A page that opens on the findings and prints a hand to a sheet, with the replay below.

    With a `seat`, the game is audited afresh on only what that player could see.
    """
    from ukarec.auditor.report import SCORINGS, audit_game
    from ukarec.render.audit_sheets import cautions_of, sheets_of, with_verdicts

    hands = [hand.hand for hand in audit.hands]
    if seat:
        checked, hands = _cut_down(audit.replay.game, hands, seat)
        assert checked.replay
        answer = audit.answer
        asked = (answer.seat, answer.trick) if answer and answer.seat and answer.trick else None
        audit = audit_game(checked.replay, hands, asked)
    annotated, remarks = with_verdicts(checked, audit)
    return _page(
        "audit.html",
        audit.replay.game,
        _data(annotated, hands, {} if seat else remarks, seat),
        seat,
        "audit.css",
        audit=audit,
        sheets=sheets_of(audit, seat),
        cautions=cautions_of(checked, audit.hands),
        totals={kind: standing.score for kind, standing in audit.standings.items()},
        scorings=SCORINGS,
        replay_link=replay_link,
    )


def _cut_down(game: Game, hands: Sequence[HandReplay], seat: str) -> tuple[Checked, list[HandReplay]]:
    checked = seen_from(game, seat)
    assert checked.replay
    return checked, [checked.replay.hands[hand.number - 1] for hand in hands]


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


def _replayer(stored: Mapping[str, tuple[bool, Markup]], in_dialog: bool) -> Replayer:
    html = render("replayer.html", stored=stored, in_dialog=in_dialog)
    script = f'(() => {{\n"use strict";\n{asset("draw.js")}{asset("replayer.js")}}})();'
    return Replayer(Markup(asset("cards.css") + asset("replayer.css")), html, Markup(script))


def _data(
    checked: Checked, hands: Sequence[HandReplay], remarks: Mapping[int, Remarks], seat: str | None = None
) -> dict[str, Any]:
    assert checked.replay
    game = checked.replay.game
    places = [f"{word} {label}" for word, label in (("Round", game.round), ("Table", game.table)) if label is not None]
    details = [game.event, game.venue, game.date and game.date.replace("T", " "), *places]
    return {
        "title": " v ".join(map(game.side_label, game.rules.sides)),
        "details": " · ".join(filter(None, details)),
        **game_data(game, chapters_of(checked, hands, remarks, seat), seat),
    }


def _stored(data: dict[str, Any], pack: bool = False) -> tuple[bool, Markup]:
    """Whether the data is packed, and the text of the `<script>` element that holds it."""
    text = harmless(json.dumps(data, ensure_ascii=False, separators=(",", ":"))).replace("<", "\\u003c")
    if pack or len(text.encode()) > _PLAIN_BYTES:
        return True, Markup(base64.b64encode(zlib.compress(text.encode(), 9)).decode())
    return False, Markup(text)
