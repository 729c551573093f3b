from datetime import datetime, timedelta

import numpy as np
import pytest

from spacy_targetsent.report.changes import find_changes
from spacy_targetsent.report.timeline import EPOCH, Period, choose_timeline

START = datetime(2026, 1, 5)


def moments(days, n_posts, start=START):
    first = (start - EPOCH) // timedelta(minutes=1)
    return np.linspace(first, first + days * 1440 - 1, n_posts).astype(np.int64)


@pytest.mark.parametrize(
    ("days", "n_posts", "period", "length"),
    [
        (2, 5000, "hour", 48),
        (8, 5000, "day", 8),
        (31, 100, "day", 31),
        (31, 50_000, "day", 31),
        (360, 60, "month", 12),
        (364, 5000, "week", 52),
        (3 * 365 - 10, 5000, "month", 36),
    ],
)
def test_the_period_suits_the_posts_whatever_a_stray_date_says(days, n_posts, period, length):
    dated = moments(days, n_posts)
    strays = [moments(1, 1, datetime(year, 6, 1)) for year in (1999, 2035)]
    for posts in (dated, np.concatenate([strays[0], dated]), np.concatenate([dated, *strays])):
        timeline = choose_timeline(posts)
        assert (timeline.period.value, len(timeline)) == (period, length)
        assert np.all(timeline.positions(dated) >= 0)


def test_the_silence_between_two_waves_is_skipped():
    waves = np.concatenate([moments(5, 500), moments(5, 500, datetime(2026, 9, 1))])
    timeline = choose_timeline(waves)
    assert [timeline.label(i, short=True) for i in (4, 5)] == ["9 Jan", "1 Sep"]


def test_weeks_begin_on_monday_and_an_endless_chart_is_refused():
    timeline = choose_timeline(moments(14, 50, datetime(2026, 1, 7)), Period.WEEK)
    assert [timeline.start(i).day for i in range(len(timeline))] == [5, 12, 19]
    with pytest.raises(ValueError, match="Choose a longer one"):
        choose_timeline(moments(365, 5000), Period.HOUR)


def test_a_one_day_crisis_is_pointed_out_with_its_theme(report, month):
    figures = report(month)
    (change,) = figures["named"]["Acme"]["changes"]
    day = "2026-03-14T00:00:00"
    assert change == {
        "first": day,
        "last": day,
        "posts": 50,
        "net": -72,
        "usual": 75,
        "theme": "lost my bag",
        "words": [],
    }
    assert figures["named"]["Zeta"]["changes"] == []
    assert len(report(month, "--period", "week")["named"]["Acme"]["trend"]) == 6


def test_a_change_without_a_theme_gets_the_words_that_stand_out(report, month):
    wishes = ["happy anniversary", "well done", "cheers", "hooray", "bravo"]
    posts = [
        *month,
        *({"text": f"{w} [+Zeta] {i}", "date": "2026-03-20"} for i, w in enumerate(wishes * 3)),
    ]
    posts += [{"text": f"[+Zeta] {i}", "date": "2026-03-20"} for i in range(30)]
    (change,) = report(posts)["named"]["Zeta"]["changes"]
    assert (change["first"][:10], change["theme"]) == ("2026-03-20", None)
    assert "anniversary" in change["words"]


@pytest.mark.parametrize("bad", [[0], [1], [4, 5], [6, 7, 8, 9]])
def test_a_change_is_found_wherever_it_lies(bad):
    trend = np.array([[10, 10, 0, 80] if i in bad else [50, 30, 0, 20] for i in range(10)])
    assert [(change.first, change.last) for change in find_changes(trend, {})] == [
        (bad[0], bad[-1])
    ]


def test_chance_is_rarely_called_a_change():
    trends = np.random.default_rng(0).multinomial(80, [0.3, 0.3, 0, 0.4], size=(100, 30))
    assert sum(bool(find_changes(trend, {})) for trend in trends) <= 5


def test_a_placeholder_date_leaves_only_the_trend(report, targetsent, inputs, tmp_path):
    assert targetsent("analyze", inputs / "zero-date.csv", "-o", tmp_path / "r.csv")[0] == 0
    figures = report(tmp_path / "r.csv")
    assert (figures["posts"], figures["undated"]) == (2, 1)
    assert [point["start"] for point in figures["named"]["Nike"]["trend"]] == [
        "2026-03-02T00:00:00"
    ]


def test_an_unclear_date_is_asked_about(report, targetsent, write_results, tmp_path):
    results = write_results(tmp_path / "r.csv", [{"text": "[+Acme] yes", "date": "01/02/2026"}])
    assert "--day-first" in targetsent("report", results, "-o", tmp_path / "r.html")[2]
    assert "1 February 2026" in report(results, "--day-first")["page"]
