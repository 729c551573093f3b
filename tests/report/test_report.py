import shutil

import pytest
from playwright.sync_api import sync_playwright

from spacy_targetsent.report.findings import Matchup, gather_findings
from spacy_targetsent.report.results import ResultFile
from spacy_targetsent.tables import open_table

ATTACK = "<script>window.hit = 1</script><img src=x onerror='window.hit = 1'>"
POSTS = [
    ["created_at", "words", "author"],
    ["2026-03-01", "love my Pixel, but Verizon is awful", "ana"],
    ["2026-03-02", "@Verizon you are terrible. I hate Verizon", "bo"],
    ["2026-03-09", f"I love the Pixel {ATTACK}", ATTACK],
    ["soon", "Verizon will report results on Monday", "cy"],
]


@pytest.fixture
def analyse(targetsent, tmp_path, write_csv):
    def run(name, *settings, posts=POSTS):
        path = write_csv(tmp_path / "posts.csv", posts)
        named = ["--target", "Pixel", "--target", "Verizon", "--text-column", "words"]
        assert targetsent("analyze", path, "-o", tmp_path / name, *named, *settings)[0] == 0
        return tmp_path / name

    return run


@pytest.mark.parametrize(
    ("name", "per"),
    [("a.csv", "mention"), ("a.jsonl", "target"), ("a.parquet", "mention"), ("a.xlsx", "target")],
)
def test_findings_from_every_kind_of_result(analyse, name, per):
    with open_table(analyse(name, "--per", per)) as table:
        findings = gather_findings([ResultFile(table)])
    verizon, pixel = findings.targets
    assert (verizon.name, verizon.shares) == ("Verizon", {"negative": 2, "neutral": 1})
    assert (pixel.name, pixel.shares) == ("Pixel", {"positive": 2})
    assert (findings.n_posts, findings.n_undated, len(verizon.by_hour)) == (4, 1, 2)
    assert findings.matchups == [Matchup("Verizon", "Pixel", 0, 0, 1)]
    quoted = {quote.text[quote.start : quote.end] for quote in verizon.strongest["negative"]}
    assert quoted <= {"Verizon", "@Verizon"}


def test_the_page_in_a_browser(analyse, targetsent, tmp_path):
    page_path = tmp_path / "report.html"
    results = analyse("a.csv", "--target", "<img src=x")
    assert targetsent("report", results, "-o", page_path, "--title", ATTACK)[0] == 0
    browser_path = next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser_path).new_page()
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.set_viewport_size({"width": 360, "height": 700})
        page.goto(page_path.as_uri())

        assert page.evaluate("[window.hit, document.images.length, document.scripts.length]") == [
            None,
            0,
            1,
        ]
        assert page.locator("h1").inner_text() == ATTACK
        assert any(ATTACK in text for text in page.locator("blockquote").all_inner_texts())
        assert requests == [page_path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360

        page.fill("#search", "VERIZON")
        assert page.locator("#targets tbody tr:visible td:first-child").all_inner_texts() == [
            "Verizon"
        ]
        assert page.locator(".post:visible").count() == 3
        page.select_option("#sentiment", "positive")
        assert page.locator(".post:visible mark.target").all_inner_texts() == ["Pixel"]
        page.fill("#search", "no such thing")
        assert page.locator("#posts .none").is_visible()


def test_reposts_count_as_posts_but_not_as_voices(analyse):
    reposts = [["2026-03-03", f"RT @ana: {POSTS[1][1]} https://t.co/{n}", "di"] for n in range(3)]
    with open_table(analyse("a.csv", posts=POSTS + reposts)) as table:
        findings = gather_findings([ResultFile(table)])
        assert gather_findings([ResultFile(table)], distinct=True).n_posts == 4
    assert [(t.shares.total(), t.n_distinct) for t in findings.targets] == [(6, 3), (5, 2)]
    assert findings.matchups == [Matchup("Verizon", "Pixel", 0, 0, 1)]


def test_no_mentions_still_make_a_page(analyse, targetsent, tmp_path):
    results = analyse("a.csv", posts=[["words"], ["nothing"]])
    assert targetsent("report", results, "-o", tmp_path / "r.html")[0] == 0
    assert "No target was found" in (tmp_path / "r.html").read_text("utf-8")


def test_unclear_dates_and_wrong_files_are_explained(analyse, targetsent, tmp_path):
    results = analyse("a.csv", posts=[["date", "words"], ["01/02/2026", "I love my Pixel"]])
    output = ["-o", tmp_path / "r.html"]
    assert "--day-first" in targetsent("report", results, *output)[2]
    assert "not a result" in targetsent("report", tmp_path / "posts.csv", *output)[2]
    assert not (tmp_path / "r.html").exists()
    targetsent("report", results, *output, "--day-first")
    assert "1 February 2026" in (tmp_path / "r.html").read_text("utf-8")
