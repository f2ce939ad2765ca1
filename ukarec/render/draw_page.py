"""A draw as one offline page to print: its rounds, any bracket, and cards to keep the score on."""

from markupsafe import Markup

from ukarec.app.drawing import papers
from ukarec.app.drawing.from_files import FileDraw
from ukarec.app.drawing.records import round_title
from ukarec.app.standings.scope import day_text
from ukarec.render.markup import asset, content_policy, render


def draw_page(drawn: FileDraw) -> str:
    competition, done = drawn.competition, len(drawn.position.past)
    matches = papers.unplayed(competition)
    sheets = [papers.round_sheet(competition, at, matches) for at in range(done + 1, len(competition.rounds) + 1)]
    titles = (round_title(sheet.number + drawn.offset, sheet.lines[0].match.pairing.stage) for sheet in sheets)
    cards = papers.tally_cards(competition, done + 1) if competition.form.changes_partners else {}
    style = Markup(asset("page.css") + asset("event.css"))
    page = render(
        "draw_page.html",
        competition=competition,
        sheets=[sheet._replace(title=title) for sheet, title in zip(sheets, titles, strict=True)],
        cards={name: [one._replace(round=one.round + drawn.offset) for one in lines] for name, lines in cards.items()},
        brackets=papers.brackets(competition, drawn.position._replace(past=competition.rounds), matches),
        remarks=drawn.remarks,
        day_text=day_text,
        style=style,
        policy=content_policy([style], []),
    )
    return str(page).lstrip()
