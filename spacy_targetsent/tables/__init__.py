"""Reading and writing users' files, whatever their format."""

from .cells import text_of
from .opening import Format, open_table
from .table import Row, Table

__all__ = ["Format", "Row", "Table", "open_table", "text_of"]
