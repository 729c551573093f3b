"""Dates as exports spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from functools import cache, lru_cache
from typing import Any

_NUMERIC = re.compile(r"(?<![\d/.:-])(?P<a>\d\d?)(?P<mark>[/.-])(?P<b>\d\d?)(?P=mark)\d\d(\d\d)?\b")
_NUMBER = re.compile(r"\d+([.,]\d*)?([eE]\+?\d{1,2})?")
_CLOCK = re.compile(
    r"(?<![\d:+-])(?P<hours>\d\d?):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r"(?:\s*(?P<half>[ap])\.?\s?m\b\.?)?",
    re.IGNORECASE,
)
# Twitter puts the year after the zone, and Amazon puts "Reviewed in Spain on" before the date.
_ZONE_THEN_YEAR = re.compile(r"(00:00) ([+-]\d{4}) (\d{4})$")
_LEAD_IN = re.compile(r"^\D+ (?:on|el) ")
_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_MAX_LENGTH = 100


class DayOrder:
    """Learns from a column's values whether 01/02/2024 puts the day or the month first."""

    def __init__(self) -> None:
        self.examples: dict[str, str] = {}

    def see(self, value: Any) -> None:
        match = _NUMERIC.search(value) if isinstance(value, str) else None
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
    """A time without a zone, in UTC if the value has a zone.

    None unless the value gives a full day, and for what programs write in place of no date.
    """
    try:
        if isinstance(value, datetime):
            moment: datetime | None = value
        elif isinstance(value, date):
            moment = datetime(value.year, value.month, value.day)
        else:
            moment = _from_text(str(value).strip().strip("\"'"), day_first)
        if moment and moment.tzinfo:
            moment = moment.astimezone(timezone.utc).replace(tzinfo=None)
    except (ValueError, OverflowError):
        return None
    return moment if moment and 1900 < moment.year < 2200 and moment != _EPOCH else None


def _from_text(text: str, day_first: bool) -> datetime | None:
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if len(text) > _MAX_LENGTH:
        return None
    # A column has far fewer days than times, so the time is taken out and added again.
    time_of_day = timedelta()
    if clock := _CLOCK.search(text):
        hours = int(clock["hours"])
        if clock["half"]:
            hours = hours % 12 + (12 if clock["half"] in "pP" else 0)
        seconds = float(clock["seconds"] or 0)
        time_of_day = timedelta(hours=hours, minutes=int(clock["minutes"]), seconds=seconds)
        text = f"{text[: clock.start()]}00:00{text[clock.end() :]}"
    midnight = _from_words(text, day_first)
    return midnight + time_of_day if midnight else None


def _from_number(number: float) -> datetime | None:
    if 2e4 < number < 8e4:
        return _EXCEL_EPOCH + timedelta(days=number)
    if 19e6 < number < 21e6:
        return datetime.strptime(str(int(number)), "%Y%m%d")
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 < number / per_second < 1e10:
            return _EPOCH + timedelta(seconds=number / per_second)
    return None


@lru_cache(maxsize=50_000)
def _from_words(text: str, day_first: bool) -> datetime | None:
    if not re.search(r"\d\d", text):
        return None
    text = _ZONE_THEN_YEAR.sub(r"\3 \1 \2", _LEAD_IN.sub("", text))
    order = ("DMY" if day_first else "MDY") if _NUMERIC.search(text) else None
    return _parser("YMD" if re.match(r"\d{4}", text) else order).get_date_data(text).date_obj


@cache
def _parser(order: str | None) -> Any:
    from dateparser.date import DateDataParser

    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    # Remembering the last value's language would make a date depend on the row before it.
    return DateDataParser(
        languages=["en", "es"],
        use_given_order=True,
        try_previous_locales=False,
        settings=settings | ({"DATE_ORDER": order} if order else {}),
    )
