"""Write files so that nothing is lost."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ukarec.archive.disk import DiskFull, cause_and_remedy, is_disk_full, replace_file, sync_file, sync_folder
from ukarec.archive.header import is_database, main_file_of
from ukarec.archive.windows import refuse_unfit_name
from ukarec.model.errors import Suggestion, UkarecError, listed

STDIN = "-"
# A file with one of these endings is opened by a program that expects that format. Other endings promise nothing.
_KNOWN_ENDINGS = frozenset({
    ".json", ".jsonl", ".ndjson", ".log", ".egn", ".emn", ".egnb", ".emnb", ".ptn", ".csv", ".tsv", ".xlsx", ".xls",
    ".ods", ".parquet", ".db", ".sqlite", ".toml", ".html", ".htm", ".pdf", ".png", ".svg", ".jpg", ".jpeg", ".gif",
    ".doc", ".docx", ".odt", ".xml", ".yaml", ".yml", ".zip", ".bz2", ".xz", ".zst", ".7z",
})  # fmt: skip
PAGE_ENDINGS = {".html": "html", ".htm": "html"}


def format_for(path: str | os.PathLike[str] | None, endings: Mapping[str, str], default: str) -> str:
    """The format that an output's name asks for, out of those on offer. The name of any other format is refused."""
    ending = os.path.splitext(os.fspath(path or "").lower().removesuffix(".gz"))[1]
    if ending in _KNOWN_ENDINGS and ending not in endings:
        _refuse_an_archive(path or "")
        raise UkarecError(f"{path} cannot be written as {ending}. End the name in {listed(endings, 'or')}.")
    return endings.get(ending, default)


def _refuse_an_archive(path: str | os.PathLike[str]) -> None:
    # An archive's latest games may be only in the side files.
    if is_database(archive := main_file_of(path)) or is_database(path):
        what = "an archive" if is_database(path) else f"part of the archive {os.path.basename(archive)}"
        raise UkarecError(
            f"{path} is {what}, and would be lost. Choose another name.", suggestion=Suggestion("archive_add")
        )


def refuse_overwriting(output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse an output that is one of the input files under any name, or the file behind standard input."""
    for source in inputs:
        with suppress(OSError):
            status = os.fstat(sys.stdin.fileno()) if source == STDIN and sys.stdin else os.stat(source)
            if os.path.isfile(output) and os.path.samestat(status, os.stat(output)):
                raise UkarecError(f"{output} is also an input, and inputs are never overwritten. Choose another name.")


@contextmanager
def atomic_write(path: str | os.PathLike[str], inputs: Iterable[str] = ()) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` only once it is whole and on disk, and never an input or an archive."""
    if os.path.normcase(path) == os.devnull:
        with open(os.devnull, "wb") as nowhere:
            yield nowhere
        return
    refuse_unfit_name(path)
    refuse_overwriting(path, inputs)
    _refuse_an_archive(path)
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".{target.name[:100]}.{os.urandom(4).hex()}.part"
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A device or pipe must be written through, not replaced. A folder fails here.
            with open(path, "wb") as device:
                yield device
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(0, "it is read-only")
        with open(temporary, "xb") as file:
            yield file
            file.flush()
            sync_file(file.fileno())
        if target.exists():
            os.chmod(temporary, target.stat().st_mode)
        replace_file(temporary, target)
        sync_folder(target.parent)
    except BrokenPipeError:
        raise
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull(f"Cannot write {path}") from error
        why = cause_and_remedy(error, target, "Check that the folder exists and that you may write there.")
        raise UkarecError(f"Cannot write {path}: {why}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
