"""How a source is read, as lines of text."""

from collections.abc import Callable, Iterator

from ukarec.analysis.summary import summarise
from ukarec.app.reading.preview import Preview, TableView
from ukarec.model.errors import Suggestion, counted, listed, quoted
from ukarec.render.findings_text import finding_line
from ukarec.render.terminal import Style
from ukarec.replayer.game import Replay

_MOST_FINDINGS = 20
_FORMATS = {"sheet": "a score sheet", "log": "a text log", "json": "JSON records", "egn": "EGN", "ptn": "Trickster PTN"}
_KINDS = {"tally": "tally card score", "total": "night's total", "unreadable": "unreadable record"}


def _table_lines(table: TableView) -> Iterator[str]:
    where = f"Worksheet {quoted(table.worksheet)}, line" if table.worksheet else "Line"
    yield f"{where} {table.line}: {table.layout or 'not read'}, {counted(table.row_count, 'row')}"
    width = min(max((len(column.heading) for column in table.columns), default=0), 30)
    for column in table.columns:
        yield f"  {column.letter:>2}  {' '.join(column.heading.split())[:60]:{width}}  {column.label}"


def _game_line(number: int, replay: Replay) -> str:
    summary = summarise(replay)
    occasion = ", ".join(filter(None, [summary.date, summary.event_and_place]))
    return f"  {number}. {occasion}: {summary.result_text}" if occasion else f"  {number}. {summary.result_text}"


def preview_lines(seen: Preview, style: Style, word: Callable[[Suggestion], str]) -> Iterator[str]:
    """`word` gives the way to make a choice."""
    counts = listed(counted(count, _KINDS.get(kind, kind)) for kind, count in seen.counts.items())
    kind = f"{_FORMATS.get(seen.format, seen.format)}, with " if seen.format else ""
    yield style.line(f"{seen.source}: {kind}{counts}.", bold=True)
    for table in seen.tables:
        yield ""
        yield from map(style.line, _table_lines(table))
    for question in seen.questions:
        yield from ("", style.line(f"{question.why} {question.text}", bold=True))
        for choice in question.choices:
            yield from (style.line(f"  {choice.label}"), style.line(f"      {word(choice.answer)}"))
    for title, findings in (("Assumed", seen.assumed), ("Left out", seen.left_out), ("To check", seen.problems)):
        yield from ("", style.line(f"{title}:" if findings else f"{title}: nothing.", bold=True))
        shown = findings[:_MOST_FINDINGS] if title == "To check" else findings
        yield from ("  " + finding_line(finding, style, seen.source) for finding in shown)
        if more := len(findings) - len(shown) + seen.findings_not_shown * (title == "To check"):
            yield f"  And {more:,} more."
    if seen.games:
        yield from ("", style.line("First games:", bold=True))
        yield from (style.line(_game_line(one.entry.number, one.replay)) for one in seen.games if one.replay)
