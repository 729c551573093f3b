"""XML, such as a feed or SemEval's labelled sentences, read as if it were JSON."""

from collections import Counter
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from .documents import TOO_DEEP, table_of_document
from .limits import MAX_NESTING, check_document
from .table import Table


def read_xml(path: Path) -> Table:
    check_document(path.stat().st_size)
    try:
        # The parser fetches no external entity, and stops entities that expand without bound.
        root = ElementTree.parse(path).getroot()
    except (ElementTree.ParseError, LookupError) as error:
        raise ValueError(f"it is not valid XML, or is cut short ({error}).") from None
    return table_of_document(_value(root, _listed_tags(root), 0), "XML")


def _listed_tags(root: Element) -> set[str]:
    """Tags that stand for items of a list, even where there is only one."""
    return {
        tag
        for parent in root.iter()
        for tag, count in Counter(child.tag for child in parent).items()
        if count > 1 or parent.tag in (f"{tag}s", f"{tag[:-1]}ies")
    }


def _value(element: Element, listed: set[str], depth: int) -> Any:
    if 2 * depth > MAX_NESTING:
        raise ValueError(f"it {TOO_DEEP}.")
    fields: dict[str, Any] = {_local(name): value for name, value in element.attrib.items()}
    if (element.text or "").strip() or not (len(element) or fields):
        text = "".join(element.itertext())
        return {**fields, "value": text} if fields else text
    items: dict[str, list[Any]] = {}
    for child in element:
        value = _value(child, listed, depth + 1)
        if child.tag in listed:
            items.setdefault(_local(child.tag), []).append(value)
        else:
            fields[_local(child.tag)] = value
    return fields | items


def _local(name: str) -> str:
    """A name without its namespace."""
    return name.rpartition("}")[2]
