"""The replay page and the audit page: single files that work offline."""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from ukarec.checked import Checked
from ukarec.frames.seat import seen_from
from ukarec.frames.story import Remarks, chapters_of
from ukarec.frames.wire import game_data
from ukarec.record import Game
from ukarec.render.markup import asset, content_policy, harmless, render
from ukarec.replayer.hand import HandReplay

# Frames stay plain JSON up to this size, which any browser reads and anyone can inspect.
_PLAIN_BYTES = 300_000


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
    if seat:
        checked, remarks = seen_from(checked.replay.game, seat), {}
        assert checked.replay
        hands = [checked.replay.hands[hand.number - 1] for hand in hands]
    return _page("replay.html", checked.replay.game, _data(checked, hands, remarks, seat), seat)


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
    details = [game.event, game.venue, game.date and game.date.replace("T", " "), *places, f"Rules: {game.rules}"]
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
