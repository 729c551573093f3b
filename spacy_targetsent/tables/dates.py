"""Dates as exports spell them."""

import re
import warnings
from collections.abc import Iterable
from datetime import date, datetime, timedelta, timezone
from functools import lru_cache
from typing import Any

from dateutil import parser

_NUMERIC = re.compile(
    r"(?P<a>\d{1,2})(?P<mark>[/.-])(?P<b>\d{1,2})(?P=mark)(?P<year>\d{4}|\d\d)\b,?\s*(?P<rest>.*)"
)
_NUMBER = re.compile(r"\d+(\.\d*)?([eE]\+?\d{1,2})?")
_TWITTER = re.compile(r"\w{3} (\w{3}) (\d\d) (\d\d:\d\d:\d\d) \+0000 (\d{4})")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)


class DayOrder:
    """Learns from a column's values whether 01/02/2024 puts the day or the month first."""

    def __init__(self) -> None:
        self.examples: dict[str, str] = {}

    def see(self, value: Any) -> None:
        match = _NUMERIC.fullmatch(value.strip()) if isinstance(value, str) else None
        if match and (a := int(match["a"])) != (b := int(match["b"])):
            # Only countries that put the day first write dots.
            order = "month" if b > 12 else "day" if a > 12 or match["mark"] == "." else "either"
            self.examples.setdefault(order, value)

    def is_day_first(self) -> bool:
        """Raises ValueError if the values that were seen leave it open."""
        if "day" in self.examples and "month" in self.examples:
            raise ValueError(
                f"The dates mix two orders, as in {self.examples['day']!r} and "
                f"{self.examples['month']!r}. Write them all one way, best as 2024-01-31."
            )
        if self.examples.keys() == {"either"}:
            raise ValueError(
                f"The date {self.examples['either']!r} could have its day or its month first. "
                "Give --day-first or --month-first, or write the dates as 2024-01-31."
            )
        return "day" in self.examples


def parse_dates(values: Iterable[Any], day_first: bool | None = None) -> list[datetime | None]:
    """Parse a whole column; see `parse_date`."""
    values = list(values)
    if day_first is None:
        order = DayOrder()
        for value in values:
            order.see(value)
        day_first = order.is_day_first()
    return [parse_date(value, day_first) for value in values]


def parse_date(value: Any, day_first: bool) -> datetime | None:
    """A time without a zone, in UTC if the value has a zone; None unless it gives a full day."""
    try:
        if isinstance(value, datetime):
            moment = value
        elif isinstance(value, date):
            moment = datetime(value.year, value.month, value.day)
        else:
            moment = _parse_text(str(value).strip(), day_first)
        return moment.astimezone(timezone.utc).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None


@lru_cache(maxsize=4096)
def _parse_text(text: str, day_first: bool) -> datetime:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text))
    # The commonest spellings are turned into ISO 8601, which parses a hundred times faster.
    if match := _NUMERIC.fullmatch(text):
        day, month = (match["a"], match["b"]) if day_first else (match["b"], match["a"])
        year = match["year"] if len(match["year"]) == 4 else f"20{match['year']}"
        clock = re.sub(r"^(?=\d:)", "0", match["rest"])
        text = f"{year}-{month:0>2}-{day:0>2} {clock}".strip()
    elif match := _TWITTER.fullmatch(text):
        text = f"{match[4]}-{_MONTHS.index(match[1]) + 1:02}-{match[2]} {match[3]}"
    try:
        return datetime.fromisoformat(re.sub(r" (?=[+-]\d{4}$)", "", text))
    except ValueError:
        return _parse_freely(text)


def _from_number(number: float) -> datetime:
    if 2e4 < number < 8e4:
        return _EXCEL_EPOCH + timedelta(days=number)
    if 19e6 < number < 21e6:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 < number / per_second < 1e10:
            return _EPOCH + timedelta(seconds=number / per_second)
    raise ValueError(f"{number} is not a date.")


def _parse_freely(text: str) -> datetime:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", parser.UnknownTimezoneWarning)
        # A part that the text lacks is taken from the default, so two defaults expose it.
        one, other = (parser.parse(text, default=datetime(2000 + n, n, n)) for n in (4, 8))
    if one != other:
        raise ValueError(f"{text!r} lacks a year, a month or a day.")
    return one
