"""The rules of the layout that import-linter cannot check."""

import re
from collections import Counter


def test_no_class_name_has_two_meanings(root):
    sources = [
        path for package in root.glob("*/__init__.py") for path in package.parent.rglob("*.py")
    ]
    names = Counter(
        name
        for path in sources
        for name in re.findall(r"^class (\w+)", path.read_text("utf-8"), re.M)
    )
    assert [name for name, count in names.items() if count > 1] == []
