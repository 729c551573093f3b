"""The one reader of users' files, whatever their format."""

from .opening import Format, open_table
from .table import Row, Table

__all__ = ["Format", "Row", "Table", "open_table"]
