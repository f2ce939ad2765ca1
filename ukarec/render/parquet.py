"""Write rows as Parquet, a batch at a time."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, BinaryIO

from ukarec.model.errors import UkarecError

_BATCH_ROWS = 20_000


def require_parquet() -> None:
    try:
        import pyarrow.parquet  # noqa: F401
    except ImportError:
        raise UkarecError(
            'Parquet needs an extra. In the folder that you installed from, run pipx install --force ".[parquet]" or '
            'pip install ".[parquet]". Or write CSV.'
        ) from None


def write_parquet(file: BinaryIO, columns: dict[str, type], rows: Iterable[tuple[Any, ...]]) -> None:
    import pyarrow
    from pyarrow import parquet

    types: dict[type, Any] = {int: pyarrow.int64(), bool: pyarrow.bool_(), str: pyarrow.string()}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
    rows = iter(rows)
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, _BATCH_ROWS)):
            writer.write_batch(pyarrow.record_batch(list(zip(*batch, strict=True)), schema=schema))
