"""Recognise a source's format by its content, and read it."""

from collections.abc import Iterable, Iterator
from importlib import import_module
from types import ModuleType

from ukarec.formats.entry import Entry, ReadOptions
from ukarec.formats.json.records import read_document, readable_documents
from ukarec.formats.json.text import Document
from ukarec.formats.source import Source, Unreadable
from ukarec.formats.zip_kinds import APPLE_NUMBERS, UNPACK_IT, why_not_a_workbook
from ukarec.model.errors import Suggestion
from ukarec.model.findings import malformed

#: A game already read, or a JSON value that is only cut out, so that any process can read it.
Part = Entry | Document

#: Each format's name and module, in the order they are tried. A module is imported only when its turn comes.
READERS = {"json": "json.records", "ptn": "ptn.reader", "sheet": "sheets", "log": "textlog.reader"}

NOT_RECOGNISED = (
    "This is not a format that ukarec reads. It reads its own JSON, JSON Lines and text log, EGN and EMN, "
    "Trickster PTN, and score sheets (CSV, TSV, xlsx, xls, ods) with a row of headings that it knows."
)
# bzip2, xz, Zstandard and 7z
_PACKED = (b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")


def reader_for(source: Source, options: ReadOptions) -> tuple[str, ModuleType] | None:
    """The name and module of the first format that recognises the source."""
    for name, module in READERS.items():
        reader = import_module(f"ukarec.formats.{module}")
        if reader.recognises(source, options):
            return name, reader
    return None


def is_a_sheet(source: Source, options: ReadOptions, is_named: bool = True) -> bool:
    """A table that no format recognises is taken as one only if it was named, and not just met in a folder."""
    if found := reader_for(source, options):
        return found[0] == "sheet"
    return is_named and bool(import_module("ukarec.formats.sheets").is_tabular(source, options))


def _why_zip_is_unread(source: Source) -> str:
    import io
    import zipfile

    if source.name.lower().endswith(".numbers"):
        return APPLE_NUMBERS
    try:
        return why_not_a_workbook(zipfile.ZipFile(io.BytesIO(source.data())).namelist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):  # Damaged, or too large to look into.
        return UNPACK_IT


def _why_unrecognised(source: Source) -> str | None:
    from ukarec.formats.egn.reader import BINARY_FILES

    if why := BINARY_FILES.get("." + source.name.lower().rpartition(".")[2]):
        return why
    if source.head_bytes.startswith(b"\xd0\xcf\x11\xe0"):
        return "This Office file is not a workbook, or has a password. Save it as .xlsx or .csv, with no password."
    if source.head_bytes.startswith(b"PK\x03\x04"):
        return _why_zip_is_unread(source)
    if source.head_bytes.startswith(_PACKED):
        return UNPACK_IT
    return None if source.head.strip() else "The file is empty. Expected a game record, log or score sheet."


def parts_of(source: Source, options: ReadOptions) -> Iterator[Part]:
    """The source in parts. Whatever cannot be read is an entry with a `malformed` finding."""
    part, source.utf8_only = None, options.strict
    try:
        found = reader_for(source, options)
        if found is None and (sheets := import_module("ukarec.formats.sheets")).is_tabular(source, options):
            found = "sheet", sheets
        if found is None:
            why = _why_unrecognised(source)
            raise Unreadable(why or NOT_RECOGNISED, 1, None if why else Suggestion("column"))
        kind, reader = found
        for part in readable_documents(source) if kind == "json" else reader.read(source, options):
            if isinstance(part, Entry):
                part.format = part.format or kind
            yield part
        if part is None:
            raise Unreadable("The file holds no games. Add one, or check that it is the right file.", 1)
    except Unreadable as error:
        yield unreadable_entry(source.name, 0, error)


def entries_in(name: str, parts: Iterable[Part], options: ReadOptions) -> Iterator[Entry]:
    """The games in some parts of the source called `name`, numbered from 1."""
    number = 0
    for part in parts:
        is_read = isinstance(part, Entry)
        for entry in [part] if isinstance(part, Entry) else read_document(part, options):
            number += 1
            yield labelled(entry, name, number, "" if is_read else "json", options)


def labelled(entry: Entry, source: str, number: int, kind: str, options: ReadOptions) -> Entry:
    """The entry with its place and format set. Every game that is read passes through here.

    Under `strict` a game from another format meets the schema, and one whose score needs its rules named is held back.
    """
    entry.source, entry.number, entry.format = source, number, entry.format or kind
    if options.strict and entry.game and entry.format != "json":
        from ukarec.formats.json.diagnose import schema_problems

        entry.findings += [malformed(problem.text, entry.line) for problem in schema_problems(entry.game.to_dict())]
    if not entry.states_rules and options.rules is None and options.ask_for_rules:
        from ukarec.formats.assumed_rules import with_rules_asked_for

        return with_rules_asked_for(entry)
    return entry


def read_source(source: Source, options: ReadOptions) -> Iterator[Entry]:
    """Every game in a source, readable or not."""
    return entries_in(source.name, parts_of(source, options), options)


def unreadable_entry(source: str, number: int, error: Unreadable) -> Entry:
    finding = malformed(str(error), error.line, suggestion=error.suggestion)
    return Entry(None, [finding], error.line, source=source, number=number)
