import json

import pytest

from spacy_targetsent.report import showcase, tallying
from spacy_targetsent.report.themes.terms import language_of, vocabulary


def numbered(texts, times=1):
    return [f"{text} ({i})" for i, text in enumerate(texts * times)]


def themes(figures, target="Acme"):
    return {theme["name"]: theme for theme in figures["named"][target]["themes"]}


def test_themes_merge_synonyms_and_account_for_the_net(report, month):
    figures = report(month)
    acme = themes(figures)
    assert [(name, theme["posts"], theme["net"]) for name, theme in acme.items()] == [
        ("friendly crew", 124, 100),
        ("comfortable seats", 62, 100),
        ("lost my bag", 42, -100),
    ]
    assert "luggage" in acme["lost my bag"]["wordings"]
    assert acme["lost my bag"]["trend"] == [
        {"start": "2026-03-14T00:00:00", "posts": 42, "net": -100}
    ]
    points = sum(theme["points"] for theme in acme.values())
    assert points == pytest.approx(figures["named"]["Acme"]["net"], abs=0.2)
    assert {"kept me on hold", "low prices"} < themes(figures, "Zeta").keys()


def test_a_phrase_that_no_list_knows_becomes_one_theme(report):
    posts = numbered(
        ["[-Acme] the mango giveaway was rigged", "rigged mango giveaway by [-Acme]"], 15
    )
    posts += numbered(["[=Acme] opens at nine", "[+Acme] is good", "[-Acme] is the worst"], 20)
    ((name, theme),) = themes(report(posts)).items()
    assert "mango giveaway" in name
    assert (theme["posts"], theme["points"]) == (30, -33.3)


def test_a_partner_in_a_failure_gathers_its_complaints(report):
    failures = ["the promo is not working", "the promo gives an error", "the app crashed"]
    posts = numbered([f"[-Acme] and [-Dasher]: {failure}" for failure in failures], 10)
    posts += numbered(["[=Acme] opens at nine", "[+Acme] is good", "[-Acme] is the worst"], 20)
    ((name, theme),) = themes(report(posts)).items()
    assert set(name.split(", ")) == {"dasher", "promo", "error"}
    assert theme["posts"] == 30


def test_an_aspect_keeps_its_own_sentiment_in_a_happy_review(report):
    posts = numbered(["I love my [+Acme], though the {-hinge} creaks"], 6)
    posts += numbered(["I love my [+Acme] and its {+stylus}", "[+Acme] with {+styluses}"], 4)
    found = themes(report(posts))
    assert sorted((theme["posts"], theme["net"]) for theme in found.values()) == [
        (6, -100),
        (8, 100),
    ]
    assert sum(theme["points"] for theme in found.values() if theme["net"] < 0) == 0


def test_a_theme_that_divides_people_is_on_both_sides(report):
    posts = numbered(["[+Acme] has great {+fries}"], 6) + numbered(["[-Acme]: soggy {-fries}"], 9)
    figures = report(posts + numbered(["[=Acme] opens at nine"], 85))
    (theme,) = themes(figures).values()
    assert (theme["positive"], theme["negative"], theme["net"], theme["points"]) == (6, 9, -20, -3)
    assert "<b>+6.0</b>" in figures["page"]
    assert "<b>−9.0</b>" in figures["page"]


def test_spanish_needs_no_option(report):
    posts = ["[-Acme] me ha perdido la maleta", "sin equipaje por culpa de [-Acme]"] * 3
    posts += ["la peor atención de todas en [-Acme]", "[-Acme] tiene la peor atencion"] * 3
    posts += ["[+Acme] es lo mejor", "voy con [=Acme] a Lima", "[-Acme] lo hace muy mal"] * 6
    found = themes(report(numbered(posts)))
    assert [theme["posts"] for theme in found.values()] == [6, 6]
    assert any(name.startswith("peor atenci") for name in found)
    assert any(
        {"maleta", "equipaje"} <= {*name.split(), *x["wordings"]} for name, x in found.items()
    )


def test_examples_are_typical_and_civil(report):
    posts = numbered(["[-Acme] lost my bag and nobody at the desk can trace it"], 5)
    posts += ["[-Acme] lost my fucking bag and nobody at the desk can trace it"]
    posts += ["[-Acme] my bag reminds me of a tortoise that my aunt kept in Lisbon"]
    (theme, *_) = themes(report(posts + numbered(["[+Acme] is good"], 9))).values()
    assert len(theme["examples"]) == 3
    assert all(example.startswith("Acme lost my bag and") for example in theme["examples"])


def test_an_article_gives_a_target_only_its_own_sentences(report):
    filler = "The council met on a grey morning and talked at length. " * 10
    posts = numbered([f"[-Acme] faces a lawsuit. {filler}[-Zeta] announced layoffs."], 4)
    figures = report(posts)
    assert any("lawsuit" in name for name in themes(figures))
    assert not any("layoffs" in name for name in themes(figures))


def test_themes_count_all_posts_and_the_sample_covers_every_part(report, month, monkeypatch):
    monkeypatch.setattr(tallying, "_DISCOVERY_POSTS", 120)
    monkeypatch.setattr(showcase.Showcase.__init__, "__defaults__", (20_000,))
    figures = report(month)
    assert sorted(theme["posts"] for theme in themes(figures).values()) == [42, 62, 124]
    data = json.loads(figures["page"].split('id="data">')[1].split("</script>")[0])
    assert len(data["posts"]) < len(month) / 3
    assert f"are a sample of {len(data['posts'])}" in figures["page"]
    for number, target in enumerate(data["targets"]):
        posts = [post for post in data["posts"] if post["t"] == number]
        assert {post["p"] for post in posts} == set(range(31))
        shown = {theme for post in posts for theme, _ in post.get("h", [])}
        assert shown == {theme["number"] for theme in target["themes"]}


@pytest.mark.parametrize(
    ("lang", "one", "other", "is_same"),
    [
        ("en", "suitcases", "Baggage", True),
        ("en", "flight was cancelled", "canceled flights", True),
        ("en", "doesn’t work", "stopped working", True),
        ("en", "friendly", "friend", False),
        ("en", "fee", "feed", False),
        ("es", "devolucion", "reembolsos", True),
        ("es", "suscripción", "suscripciones", True),
        ("es", "seguridad", "seguro", False),
        ("es", "cargos", "carga", False),
    ],
)
def test_which_wordings_mean_the_same(lang, one, other, is_same):
    keys = [{term.key for term in vocabulary(lang).terms(text)} for text in (one, other)]
    assert all(keys)
    assert (keys[0] == keys[1]) == is_same


def test_verdicts_links_and_numbers_are_no_terms():
    assert vocabulary("en").terms("Thanks, the WORST ever!! 42 &amp; https://t.co/bag") == []
    assert [language_of(text) for text in ("es lo peor", "it is the worst", "😡")] == [
        "es",
        "en",
        None,
    ]
