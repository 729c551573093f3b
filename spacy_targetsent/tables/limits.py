"""The limits on input. Each is above what real exports reach, and is checked before it costs."""

MAX_COLUMNS = 5_000
MAX_NESTING = 200
# Of one line of CSV, JSON Lines or text, in characters.
MAX_LINE = 2**25
# Of a JSON or XML document, or a file read as one text. These are held in memory whole.
MAX_DOCUMENT_BYTES = 2**30
# Any file may unpack to the first; a larger one, to so many times its size.
_UNPACKED_BYTES, _UNPACKED_RATIO = 2**28, 100


def check_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise ValueError(f"it has over {MAX_COLUMNS:,} columns. Keep only those that you need.")


def check_unpacked(n_bytes: int, n_packed_bytes: int) -> None:
    if n_bytes > max(_UNPACKED_BYTES, _UNPACKED_RATIO * n_packed_bytes):
        raise ValueError(
            f"it unpacks to over {_UNPACKED_BYTES // 2**20} MB and over {_UNPACKED_RATIO} times "
            "its size. If that is right, unpack it or save it as CSV."
        )


def check_document(n_bytes: int) -> None:
    if n_bytes > MAX_DOCUMENT_BYTES:
        raise ValueError(
            f"it is one document of over {MAX_DOCUMENT_BYTES // 2**30} GB. "
            "Split it, or write it as JSON Lines."
        )
