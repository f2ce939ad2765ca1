"""Write files so that nothing is lost."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ukarec.errors import UkarecError

_SQLITE_HEADER = b"SQLite format 3\0"


def is_database(path: str) -> bool:
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as file:
            return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    except OSError:
        return False


def refuse_overwriting(output: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse an output that is one of the input files, under any name."""
    for source in inputs:
        with suppress(OSError):
            if os.path.samefile(source, output):
                raise UkarecError(f"{output} is also an input, and inputs are never overwritten. Choose another name.")


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` only once it is whole and on disk."""
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.part")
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
            os.fsync(file.fileno())
        if target.exists():
            os.chmod(temporary, target.stat().st_mode)
        os.replace(temporary, target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UkarecError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that the folder exists, that you may write there and that the disk has room."
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
