import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_targetsent.names import census
from spacy_targetsent.names.census import NameCensus

TYPES = {"P": "PERSON", "O": "ORG", "R": "PRODUCT", "L": "LOC", "T": "TARGET"}


def posts_of(listing):
    """From "O 3 Nike; P 2 Ana": a post for each of so many uses of a name of that type."""
    parts = [part.split(maxsplit=2) for part in listing.split("; ")]
    return [[(name, TYPES[kind])] for kind, count, name in parts for _ in range(int(count))]


def grouped(posts, aliases=None):
    counted = NameCensus()
    for post in posts:
        counted.add_post(post)
    return counted.group(aliases)


def names_of(listing, aliases=None):
    posts = posts_of(listing)
    targets = grouped(posts, aliases)
    return {targets.name_of(name) for ((name, _),) in posts}


@pytest.mark.parametrize(
    ("listing", "name"),
    [
        ("O 60 @British_Airways; O 9 British Airways; O 20 BA; O 2 #BA", "British Airways"),
        ("O 9 Coca-Cola; R 4 coca cola; O 7 @CocaCola; O 2 cocacola_gb", "Coca-Cola"),
        ("O 5 Nestlé; O 3 nestle; O 1 Nestlé S.A.", "Nestlé"),
        ("P 40 Obama; P 6 Barack Obama; P 3 President Obama; P 9 @BarackObama", "Barack Obama"),
        (
            "P 9 Donald Trump; P 1 Donald J. Trump; P 30 @realDonaldTrump; P 50 Trump",
            "Donald Trump",
        ),
        ("O 50 @AppleSupport; O 9 Apple; O 1 Apple Inc.", "Apple"),
        ("O 30 @SouthwestAir; O 9 Southwest; O 3 Southwest Airlines", "Southwest Airlines"),
        ("O 20 Movistar; O 9 @MovistarAyuda; O 3 @movistar_es", "Movistar"),
        ("P 9 Wendy's; P 3 Wendy; O 20 @Wendys", "Wendy's"),
        ("O 9 Ben & Jerry's; O 3 @BenJerrys; O 3 #BenAndJerrys", "Ben & Jerry's"),
        ("L 9 Comunidad de Madrid; O 5 @ComunidadMadrid", "Comunidad de Madrid"),
        ("O 400 @AmericanAir; O 8 American Airlines; O 6 AA", "American Airlines"),
        ("P 28 Kawhi; P 8 Kawhi Leonard", "Kawhi Leonard"),
        ("O 4 Los Angeles Lakers; O 50 Lakers", "Lakers"),
        ("L 10 Estados Unidos; L 30 EEUU; L 4 EE. UU.", "Estados Unidos"),
        ("P 9 Isabel Díaz Ayuso; P 5 Díaz Ayuso; P 60 Ayuso", "Isabel Díaz Ayuso"),
    ],
)
def test_one_target(listing, name):
    assert names_of(listing) == {name}


@pytest.mark.parametrize(
    "listing",
    [
        "P 20 Bill Clinton; P 30 Hillary Clinton; P 25 Clinton",
        "P 30 Donald Trump; P 9 Donald Trump Jr.",
        "P 9 George W. Bush; P 8 George H. W. Bush; P 9 George Bush",
        "P 500 Trump; P 3 Ivanka Trump",
        "P 30 Tom; P 20 Tom Hanks",
        "P 9 Henry Ford; O 30 Ford",
        "P 9 Anna Keller; P 5 @keller",
        "O 30 British Airways; L 9 BA",
        "O 30 British Airways; O 25 Bank of America; O 9 BA",
        "O 90 HP; R 9 Harry Potter",
        "R 9 Galaxy S23; R 9 Galaxy S24; R 9 Galaxy S23+; R 9 Galaxy S23 Ultra",
        "R 9 iPhone X; R 9 iPhone Xs",
        "R 40 Pepsi; R 9 Pepsi Max",
        "O 40 Tesco; O 9 Tesco Bank; O 9 @TescoMobile",
        "O 9 Tata Motors; O 9 Tata Steel; O 9 Tata",
        "R 30 Air; O 9 Air Canada",
        "L 30 Madrid; O 30 Real Madrid",
        "L 30 America; P 3 Miss America",
        "P 30 Obama; R 9 Obamacare",
        "O 9 Time; O 9 Times",
        "T 9 Southwest; T 9 Southwest Airlines",
    ],
)
def test_names_that_stay_apart(listing):
    assert len(names_of(listing)) == listing.count(";") + 1


def test_a_name_that_is_rare_in_a_large_file_draws_no_surname():
    assert len(names_of("O 2000 Nike; P 1 Ana Keller; P 4 Keller")) == 3


@pytest.mark.parametrize(
    ("listing", "suggested"),
    [
        ("O 30 Coca-Cola; O 20 Coke; O 25 Pepsi; O 9 Costa", {"Coca-Cola": ["Coke"]}),
        ("O 30 McDonald's; O 4 MacDonalds", {"McDonald's": ["MacDonalds"]}),
        ("O 30 Nike; O 5 @NikeStore; O 9 Nokia; O 4 Nike Air", {"Nike": ["@NikeStore"]}),
        ("O 30 Tesla; O 9 $TSLA", {"Tesla": ["$TSLA"]}),
        ("P 20 Hillary Clinton; P 30 Hillary", {"Hillary Clinton": ["Hillary"]}),
        ("R 30 Galaxy S23; R 20 Galaxy S24; R 9 Pepsi; R 9 Pepsi Max", {}),
    ],
)
def test_what_is_unsure_is_suggested(listing, suggested):
    assert grouped(posts_of(listing)).suggestions() == suggested


def test_aliases_join_names_and_keep_others_apart():
    listing = "O 30 Coca-Cola; O 20 coke; O 30 British Airways; O 9 BA; O 3 @CokeSupport"
    aliases = {"The Drink": ["Coca Cola", "Coke"], "BA": [], "British Airways": [], "*": []}
    assert names_of(listing, aliases) == {"The Drink", "British Airways", "BA"}


def test_a_target_lists_its_spellings():
    targets = grouped(posts_of("P 5 Obama; P 2 Barack Obama; O 1 Nike"))
    assert targets.spellings("obama") == [("Obama", 5), ("Barack Obama", 2)]
    assert [targets.kind_of(name) for name in ("Obama", "Nike")] == ["person", "brand"]
    assert targets.name_of("Unseen") == "Unseen"


@given(st.permutations(posts_of("P 3 Obama; P 2 Barack Obama; P 2 obama; O 2 BA; O 2 B A; L 1 ba")))
def test_the_order_of_posts_changes_nothing(posts):
    assert grouped(posts).commonest(9) == grouped(sorted(posts)).commonest(9)


@given(
    st.lists(st.tuples(st.text("aAs@#$&. '-1ñ", min_size=1), st.sampled_from([*TYPES.values()])))
)
def test_any_names_get_a_target_that_stands_for_itself(names):
    targets = grouped([[name] for name in names])
    targets.suggestions()
    for name, _ in names:
        assert targets.name_of(targets.name_of(name)) == targets.name_of(name)


def test_frequent_names_outlast_any_number_of_rare_ones(monkeypatch):
    monkeypatch.setattr(census, "_MAX_SPELLINGS", 50)
    targets = grouped([("Nike", "ORG"), (f"@user{n}", "PERSON")] for n in range(1000))
    assert targets.commonest(5) == [("Nike", 1000)]
    assert targets.spellings("@user100") == []
