from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.tables.dates import parse_dates


@pytest.mark.parametrize(
    "spelling",
    [
        "2015-02-24 11:30:00 -0800",
        "2015-02-24T19:30:00.000Z",
        '"2015-02-24T19:30:00+0000"',
        "2015-02-24 19:30:00 UTC",
        "2015/02/24 8:30:00 PM GMT+1",
        "Tue Feb 24 19:30:00 +0000 2015",
        "Tue Feb 24 11:30:00 PST 2015",
        "Tue Feb 24 2015 11:30:00 GMT-0800 (Pacific Standard Time)",
        "Tue, 24 Feb 2015 19:30:00 GMT",
        "Feb 24, 2015 · 7:30 PM UTC",
        "2/24/2015 7:30 PM",
        "24/02/15 19:30",
        "24/2/2015, 7:30 p. m.",
        "24.2.2015 19:30",
        "24.02.2015 22:30:00 UTC+03:00",
        "24-Feb-2015 07:30PM",
        "24 February 2015, 19:30",
        "martes, 24 de febrero de 2015 19:30",
        "Reviewed in Canada on February 24, 2015 at 19:30",
        1424806200,
        "1424806200000",
        42059.8125,
    ],
)
def test_date_spellings(spelling):
    assert parse_dates([spelling]) == [datetime(2015, 2, 24, 19, 30)]


@given(
    st.datetimes(datetime(1971, 1, 1), datetime(2060, 1, 1)),
    st.sampled_from(["%d/%m/%y %I:%M:%S %p", "%a %b %d %H:%M:%S +0000 %Y", "%Y/%m/%d %H:%M:%S"]),
)
def test_any_moment_comes_back(moment, pattern):
    assert parse_dates([moment.strftime(pattern)], True) == [moment.replace(microsecond=0)]


def test_dates_are_never_guessed():
    nothing = ["17 Feb", "", None, "NA", "12", "2 days ago", "0001-01-01", "1970-01-01T00:00:00Z"]
    assert set(parse_dates(nothing)) == {None}
    assert parse_dates(["12/31/99"]) == [datetime(1999, 12, 31)]
    assert parse_dates(["01/02/2024", "13/02/2024"])[0] == datetime(2024, 2, 1)
    with pytest.raises(ValueError, match="--day-first"):
        parse_dates(["01/02/2024"])
    with pytest.raises(ValueError, match="mix two orders"):
        parse_dates(["13/02/2024", "02/13/2024"])
