import csv
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.report.extracts import extract_around

ADVERT = (
    "Win a year of free burgers from [+Wendy's] by telling us which sauce you would take to a "
    "desert island, and why you would never share it with anyone at all"
)


def counts(figures):
    return {target["target"]: target["posts"] for target in figures["targets"]}


def test_reposts_cut_reposts_and_copies_count_once(report):
    posts = [
        ADVERT,
        f"RT [=@wendys]: {ADVERT}",
        f"RT [=@ana:PERSON]: {ADVERT[:121]}…",
        f"{ADVERT.upper()}! https://t.co/abc".replace("WENDY'S", "Wendy's"),
        "[-Wendy's] forgot my fries",
    ]
    once = report(posts)
    assert (once["posts"], once["copies"], counts(once)) == (2, 3, {"Wendy's": 2})
    assert once["named"]["Wendy's"]["net"] == 0
    assert "Reposts and copies count once, which leaves out 3" in once["page"]
    assert counts(report(posts, "--no-distinct")) == {"Wendy's": 5}


def test_the_same_words_to_two_brands_are_two_posts(report):
    posts = [f"[-@{name}] you have lost a loyal customer today" for name in ("Delta", "United")]
    assert report(posts)["posts"] == 2


def test_a_stock_phrase_counts_once_for_each_author(report):
    posts = [{"text": "Love [+Acme]", "author": name} for name in ("ana", "bo", "bo", "cy")]
    assert report([*posts, {"text": "RT @ana: Love [+Acme]", "author": "di"}])["posts"] == 3


def test_posts_that_open_alike_are_not_copies(report, targetsent, inputs, tmp_path):
    assert targetsent("analyze", inputs / "not-copies.csv", "-o", tmp_path / "r.csv")[0] == 0
    assert report(tmp_path / "r.csv", "--distinct")["posts"] == 9


def test_results_sorted_in_a_spreadsheet_keep_their_posts(report, inputs):
    figures = report(inputs / "sorted-results.csv")
    assert figures["posts"] == 12
    assert counts(figures) == {"Pixel": 4, "T-Mobile": 4, "Verizon": 5, "iPhone": 4}
    pair = {"targets": ["Verizon", "T-Mobile"], "first_better": 1, "even": 0, "second_better": 1}
    assert pair in figures["head_to_head"]


def test_the_order_of_rows_and_files_changes_nothing(report, month, write_results, tmp_path):
    posts = [*month[180:330], {"text": "[+Acme] beats [-Zeta]"}, {"text": "[+ACME] beats [-zeta]"}]
    files = [
        write_results(tmp_path / "a.csv", posts[:90]),
        write_results(tmp_path / "b.csv", posts[60:]),
    ]
    before = report(*files)
    for path in files:
        header, *rows = path.read_text("utf-8").splitlines()
        random.Random(0).shuffle(rows)
        path.write_text("\n".join([header, *rows]), "utf-8")
    assert report(*files[::-1]) == before


@pytest.mark.parametrize("option", ["--distinct", "--no-distinct"])
def test_a_post_in_two_files_is_one_post(report, option):
    both = "I moved from {} to {} last week"
    first = [{"text": both.format("[-Acme]", "Zeta"), "id": 7}, {"text": "[+Acme] rocks", "id": 8}]
    second = [{"text": both.format("Acme", "[+Zeta]"), "id": 7}, {"text": "[-Zeta] no", "id": 8}]
    figures = report(first, second, option, "--by", "file")
    assert (figures["posts"], counts(figures)) == (3, {"Acme": 2, "Zeta": 2})
    groups = [(group["group"], group["posts"]) for group in figures["named"]["Acme"]["groups"]]
    assert groups == [("results0.csv", 2), ("results1.csv", 1)]


def test_files_pasted_together_may_repeat_row_numbers(report, write_results, tmp_path):
    one = write_results(tmp_path / "a.csv", ["[+Acme] is fine"]).read_text("utf-8")
    other = write_results(tmp_path / "b.csv", ["[-Acme] is not"]).read_text("utf-8")
    (tmp_path / "both.csv").write_text(one + other.split("\n", 1)[1], "utf-8")
    assert report(tmp_path / "both.csv")["named"]["Acme"]["shares"]["negative"] == 50


def test_aliases_join_targets_and_the_page_shows_the_spellings(report, tmp_path):
    posts = [
        "[+Coke] is nice",
        "[+coke] again",
        "[-@CocaCola] no",
        "[+Coca-Cola] yes",
        "[+Pepsi] ok",
    ]
    assert counts(report(posts)) == {"Coca-Cola": 2, "Coke": 2, "Pepsi": 1}
    (tmp_path / "aliases.txt").write_text("Coca-Cola, Coke\n", "utf-8")
    figures = report(posts, "--aliases", tmp_path / "aliases.txt")
    assert counts(figures) == {"Coca-Cola": 4, "Pepsi": 1}
    spellings = {"@CocaCola": 1, "Coca-Cola": 1, "Coke": 2}
    assert figures["named"]["Coca-Cola"]["spellings"] == spellings
    assert "<bdi>@CocaCola</bdi> (1)" in figures["page"]


def test_excluded_targets_leave_every_figure(report):
    posts = ["[+Acme] over [-Zeta]", "[-@zeta] again"]
    figures = report(posts, "--exclude", "#ZETA", "--exclude", "Nobody")
    assert (figures["posts"], counts(figures), figures["head_to_head"]) == (1, {"Acme": 1}, [])
    assert "'Nobody' fits no target" in figures["errors"]
    assert "ZETA" not in figures["errors"]


def test_groups_are_compared_in_their_natural_order(report):
    values = ["Wave 10", "wave 2", "wave 2", "WAVE 2", ""]
    posts = [{"text": f"[{'+-'[i % 2]}Acme] {i}", "Wave": wave} for i, wave in enumerate(values)]
    groups = report(posts, "--by", "wave")["named"]["Acme"]["groups"]
    assert [(g["group"], g["posts"], g["net"]) for g in groups] == [
        ("wave 2", 3, -33.3),
        ("Wave 10", 1, 100),
        ("(empty)", 1, 100),
    ]


def test_only_like_is_ranked_with_like(report):
    posts = [f"[{'+' if i < 50 else '-'}Acme] number {i}" for i in range(60)]
    posts += [f"[-Zeta] at [=Oslo:LOC] number {i}" for i in range(80)]
    posts += [f"thanks [+Tom:PERSON] number {i}" for i in range(40)]
    posts += [f"the [+Zetaburger:PRODUCT] from [-Zeta] number {i}" for i in range(40)]
    posts += [f"RT [+@news]: [=Acme] number {i} is here" for i in range(40)]
    posts += [f"[+Tiny] number {i}" for i in range(12)]
    figures = report(posts)
    assert [t["target"] for t in figures["targets"] if t["main"]] == ["Zeta", "Acme", "Tiny"]
    assert "@news" not in figures["named"]
    headlines = figures["page"].split('id="headlines"')[1].split('id="trust"')[0]
    assert "Best of the 2 compared" in headlines
    assert headlines.index("Acme") < headlines.index("Zeta")
    assert not any(name in headlines for name in ("Tom", "Oslo", "Zetaburger", "Tiny"))


def test_a_gap_within_chance_makes_no_winner(report):
    posts = [f"[{'+-'[i % 2]}Acme] {i}" for i in range(40)]
    posts += [f"[{'+-+'[i % 3]}Zeta] {i}" for i in range(40)]
    page = report(posts)["page"]
    assert "too close to rank" in page
    assert "Best of" not in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "per"),
    [("a.csv", "mention"), ("a.jsonl", "target"), ("a.parquet", "mention"), ("a.xlsx", "target")],
)
def test_every_kind_of_result_file(report, targetsent, write_csv, tmp_path, name, per):
    posts = [
        ["created_at", "words", "score"],
        ["2026-03-01", "love my Pixel, but Verizon is awful", 3],
        ["2026-03-02", "@Verizon you are terrible. I hate Verizon", 1],
        ["2026-03-09", "<p>I love the <b>Pixel</b></p>", 5],
        ["", "Verizon will report results on Monday", 3],
    ]
    named = ["--target", "Pixel", "--target", "Verizon", "--text-column", "words", "--per", per]
    assert (
        targetsent("analyze", write_csv(tmp_path / "p.csv", posts), "-o", tmp_path / name, *named)[
            0
        ]
        == 0
    )
    figures = report(tmp_path / name, "--by", "score")
    assert [(t["target"], t["posts"], t["net"]) for t in figures["targets"]] == [
        ("Verizon", 3, -66.7),
        ("Pixel", 2, 100),
    ]
    assert (figures["posts"], figures["undated"]) == (4, 1)
    assert figures["named"]["Pixel"]["spellings"] == {"Pixel": 2}
    assert [group["group"] for group in figures["named"]["Pixel"]["groups"]] == ["3", "5"]


def test_titles_subjects_and_articles(report, targetsent, write_csv, tmp_path):
    article = "The weather was mild all through the week. I love Nike. " * 120
    posts = [
        ["title", "review", "product"],
        ["I love Adidas", "These shoes are wonderful and I love them", "Runner"],
        ["A long story of mine", article, "Runner"],
        ["Never again for me", "These shoes are awful and I hate them", "Runner"],
    ]
    results = tmp_path / "r.csv"
    source = write_csv(tmp_path / "p.csv", posts)
    assert (
        targetsent(
            "analyze",
            source,
            "-o",
            results,
            "--about-column",
            "product",
            "--target",
            "Nike",
            "--target",
            "Adidas",
        )[0]
        == 0
    )
    with results.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    figures = report(write_csv(results, [header, *rows[::-1]]))
    assert counts(figures) == {"Runner": 3, "Adidas": 1, "Nike": 1}
    assert figures["named"]["Nike"]["spellings"] == {"Nike": 1}
    assert "These shoes are wonderful" in figures["page"]


def test_no_mentions_still_make_a_page(report):
    assert "No target was found" in report(["nothing here"])["page"]


def test_wrong_files_and_options_are_explained(targetsent, write_csv, write_results, tmp_path):
    def error(*arguments):
        status, _, errors = targetsent("report", *arguments, "-o", tmp_path / "r.html")
        assert status == 1
        assert not (tmp_path / "r.html").exists()
        return errors

    results = write_results(tmp_path / "results.csv", ["[+Acme] is fine"])
    assert "not a result" in error(write_csv(tmp_path / "posts.csv", [["text"], ["Acme is fine"]]))
    assert "no column 'wave'" in error(results, "--by", "wave")
    assert "must end in .json" in error(results, "--data", tmp_path / "figures.csv")
    results.write_text(results.read_text("utf-8").replace("positive", "great"), "utf-8")
    assert "data row 0" in error(results)


@given(st.lists(st.sampled_from(["Acme", " word", ". ", "\n", "é" * 200]), max_size=40))
def test_an_extract_keeps_its_names_at_their_offsets(parts):
    text = "".join(parts) + "Acme"
    places = [(i, i + 4) for i in range(len(text)) if text.startswith("Acme", i)]
    extract = extract_around(text, places, most=10_000)
    assert [extract.text[slice(*extract.place(*place))] for place in places] == ["Acme"] * len(
        places
    )
