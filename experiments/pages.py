"""Put measured tables into the docs, between `<!-- begin NAME -->` and `<!-- end NAME -->`."""

import re
from collections.abc import Mapping

_BEGIN = re.compile(r"^<!-- begin (\S+) -->$", re.MULTILINE)
_BLOCK = re.compile(
    r"^(<!-- begin (\S+) -->\n)(?:(?!<!-- begin ).*\n)*?(<!-- end \2 -->)$", re.MULTILINE
)
_TABLE = re.compile(r"(?:^\|.*\n)+", re.MULTILINE)


def captioned(markdown: str, workflow: str, command: str) -> str:
    """The text with a line under each table that says where the table came from."""
    caption = f"\n*Workflow `{workflow}`: `{command}`*\n"
    text, n_tables = _TABLE.subn(lambda table: table[0] + caption, markdown.strip() + "\n")
    if not n_tables:
        raise ValueError(f"`{command}` printed no table, so there is nothing to record.")
    return text


def block_names(page: str) -> list[str]:
    names = [block[2] for block in _BLOCK.finditer(page)]
    for name in _BEGIN.findall(page):
        if name not in names:
            raise ValueError(f"The marker <!-- begin {name} --> needs its <!-- end {name} -->.")
    return names


def fill_blocks(page: str, contents: Mapping[str, str]) -> str:
    """The page with these blocks replaced, and all else as it was."""

    def filled(block: re.Match[str]) -> str:
        begin, name, end = block.groups()
        return f"{begin}\n{contents[name].strip()}\n\n{end}" if name in contents else block[0]

    return _BLOCK.sub(filled, page)
