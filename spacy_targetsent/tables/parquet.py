"""Parquet, which needs the `parquet` extra."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from .damage import damage_explained
from .limits import check_unpacked
from .records import flatten, table_of_records
from .table import Record, Table


def require_pyarrow() -> None:
    try:
        import pyarrow  # noqa: F401
    except ImportError:
        raise ModuleNotFoundError(
            "Parquet files need the parquet extra. "
            'In a clone of the project: pip install ".[parquet]"'
        ) from None


def read_parquet(path: Path) -> Table:
    require_pyarrow()
    import pyarrow.parquet

    with damage_explained("Parquet"):
        facts = pyarrow.parquet.read_metadata(path)
    sizes = (facts.row_group(group).total_byte_size for group in range(facts.num_row_groups))
    check_unpacked(sum(sizes), path.stat().st_size)

    def records() -> Iterator[Record]:
        with damage_explained("Parquet"), pyarrow.parquet.ParquetFile(path) as file:
            for batch in file.iter_batches(1000):
                for row in batch.to_pylist():
                    yield {name: _decoded(cell) for name, cell in flatten(row).items()}, None

    if not facts.num_rows:
        return Table(facts.schema.names, records, "Parquet")
    return table_of_records(records, "Parquet")


def _decoded(cell: Any) -> Any:
    """Hive, Impala and ClickHouse store text as plain bytes."""
    if type(cell) is bytes:
        with suppress(UnicodeDecodeError):
            return cell.decode()
    return cell
