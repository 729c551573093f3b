"""Parquet, which needs the `parquet` extra."""

from importlib.util import find_spec


def require_pyarrow() -> None:
    if find_spec("pyarrow") is None:
        raise ModuleNotFoundError(
            "Parquet files need the parquet extra. "
            'In a clone of the project: pip install ".[parquet]"'
        )
