"""Recognise a source's format by its content, and read it."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from ukarec.findings import malformed
from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.source import Source, Unreadable

#: Each format's name and module, in the order they are tried. A module is imported only when its turn comes.
READERS = {"json": "native", "ptn": "ptn", "sheet": "sheets", "log": "textlog"}

NOT_RECOGNISED = (
    "This is not a format that ukarec reads. It reads its own JSON, JSON Lines and text log, EGN and EMN, "
    "Trickster PTN, and score sheets (CSV, TSV, xlsx) with a row of headings; for odd headings see --column."
)
# zip, bzip2, xz, Zstandard and 7z
_PACKED = (b"PK\x03\x04", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")


def reader_for(source: Source, options: ReadOptions) -> tuple[str, ModuleType] | None:
    for name, module in READERS.items():
        reader = import_module(f"ukarec.formats.{module}")
        if reader.recognises(source, options):
            return name, reader
    return None


def _why_unrecognised(source: Source) -> str:
    if source.name.lower().endswith(".egnb"):
        from ukarec.formats.egn import USE_EGN_CONVERT

        return f"This is binary EGN. {USE_EGN_CONVERT}"
    if source.head_bytes.startswith(b"\xd0\xcf\x11\xe0"):
        return "This is an old or password-protected Office file. Save it as .xlsx or .csv, with no password."
    if source.head_bytes.startswith(_PACKED):
        return "This is a compressed file other than gzip or xlsx. Unpack it first."
    return NOT_RECOGNISED if source.head.strip() else "The file is empty. Expected a game record, log or score sheet."


def read_source(source: Source, options: ReadOptions) -> Iterator[Entry]:
    """Every game in a source, numbered from 1. Whatever cannot be read is an entry with a `malformed` finding."""
    number = 0
    try:
        found = reader_for(source, options)
        if found is None:
            raise Unreadable(_why_unrecognised(source), 1)
        for number, entry in enumerate(found[1].read(source, options), 1):
            yield labelled(entry, source.name, number, found[0], options)
        if not number:
            raise Unreadable("The file holds no games. Add one, or check that it is the right file.", 1)
    except Unreadable as error:
        yield unreadable_entry(source.name, number + 1, error)


def labelled(entry: Entry, source: str, number: int, kind: str, options: ReadOptions) -> Entry:
    entry.source, entry.number, entry.format = source, number, entry.format or kind
    if options.strict and entry.game and entry.format != "json":
        from ukarec.formats.diagnose import schema_problems

        entry.findings += [malformed(problem.text, entry.line) for problem in schema_problems(entry.game.to_dict())]
    return entry


def unreadable_entry(source: str, number: int, error: Unreadable) -> Entry:
    return Entry(None, [malformed(str(error), error.line)], error.line, source=source, number=number)
