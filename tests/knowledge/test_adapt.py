import csv
import json
import unicodedata
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
import spacy
from scipy.sparse import csr_matrix
from spacy.training import Example

from spacy_targetsent.cli.adapt import adapt as adapt_command
from spacy_targetsent.extensions import scored_spans
from spacy_targetsent.knowledge.adaptation import adapt
from spacy_targetsent.knowledge.authors import AuthorHistory
from spacy_targetsent.knowledge.classifier import label_margins
from spacy_targetsent.knowledge.features import PostFacts
from spacy_targetsent.knowledge.learning import Knowledge, TrainingData, training_data
from spacy_targetsent.knowledge.pile import Pile, PreparedPost, RawPost, Sample, parse_posts
from spacy_targetsent.knowledge.posts import ParsedPost
from spacy_targetsent.knowledge.recipe import DEFAULT, PAPER, Recipe
from spacy_targetsent.knowledge.svm import balanced_rows, fit_svm, label_factors, train_classifier
from spacy_targetsent.labels import SENTIMENTS
from spacy_targetsent.lexicon.lexicon import Lexicon

TEXTS = {
    "I love the great screen of my #Zentra": "positive",
    ".@Zentra I hate this terrible battery, Zentra's so laggy": "negative",
    "The Zentra charger comes on Tuesday": "neutral",
}
RECIPES = {"default": DEFAULT, "paper": PAPER, "two steps": replace(PAPER, steps=2)}


@pytest.fixture(scope="module")
def adaptations(posts, tagger):
    return {
        name: adapt(posts, "Zentra", recipe=recipe, pipeline=tagger, threads=1)
        for name, recipe in RECIPES.items()
    }


@pytest.fixture(params=RECIPES)
def adapted(adaptations, request):
    return adaptations[request.param]


def probabilities(docs):
    return [[span._.sentiment_probs for span in scored_spans(doc)] for doc in docs]


def test_every_mention_gets_the_posts_label(adapted):
    for text, label in TEXTS.items():
        doc = adapted.nlp(text)
        assert [span._.sentiment for span in scored_spans(doc)] == [label] * text.count("Zentra")
        assert sum(doc.ents[0]._.sentiment_probs.values()) == pytest.approx(1)
        assert [summary["target"] for summary in doc._.target_sentiments] == ["Zentra"]


def test_a_saved_pipeline_predicts_the_same(adapted, tmp_path):
    texts = [*TEXTS, "", "Android only"]
    expected = probabilities(map(adapted.nlp, texts))
    adapted.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert probabilities(loaded.pipe(texts)) == expected
    assert probabilities(loaded.from_bytes(adapted.nlp.to_bytes()).pipe(texts)) == expected


def test_the_components_see_a_post_as_training_did(adapted):
    text = "Not great: this laggy Zentra battery is worse than a terrible Android"
    svm = adapted.nlp.get_pipe("target_svm")
    (parsed,) = parse_posts([text], adapted.nlp, svm.model, 1)
    recipe = Recipe(negation=svm.classifier.negation, comparisons=svm.classifier.comparisons)
    facts = adapted.knowledge.facts(parsed, [0, 0, 0], recipe)
    ((found,),) = probabilities([adapted.nlp(text)])
    assert list(found.values()) == pytest.approx(svm.classifier.predict([facts])[0])


def test_the_author_comes_from_a_doc_attribute(adaptations):
    nlp = adaptations["paper"].nlp

    def score(author):
        doc = nlp.make_doc("Zentra today")
        doc._.author = author
        return nlp(doc).ents[0]._.sentiment_score

    assert score("user0") > score(None) == score("stranger") > score("user2")


def test_scoring_on_gold_spans(adaptations):
    nlp = adaptations["paper"].nlp
    reference = nlp.make_doc("I hate my terrible Zentra and terrible Pixel")
    reference.spans["sentiment"] = [
        spacy.tokens.Span(reference, i, i + 1, "negative") for i in (4, 7)
    ]
    assert nlp.evaluate([Example(nlp.make_doc(reference.text), reference)])["sentiment_acc"] == 1


def test_two_steps_decide_subjectivity_first():
    margins = np.array([[0.1, 0.01], [0.1, -5], [-0.1, 5]])
    assert label_margins(margins).argmax(1).tolist() == [2, 0, 1]


def test_a_component_saved_in_format_1_predicts_as_it_did(tmp_path):
    classifier = {
        "features": ["words"],
        "weights": {"word:meh": [np.log(3), 0, 0]},
        "biases": [0, 0, np.log(2)],
        "scale": 2,
        "model_weight": 0,
        "negation": False,
    }
    state = {"format": 1, "target": "Zentra", "classifier": classifier, "authors": {}}
    (tmp_path / "state.json").write_text(json.dumps(state))
    nlp = spacy.blank("en")
    nlp.add_pipe("target_matcher").add("Zentra")
    nlp.add_pipe("target_svm").from_disk(tmp_path)
    ((found,),) = probabilities([nlp("meh Zentra")])
    assert list(found.values()) == pytest.approx([9 / 14, 1 / 14, 4 / 14])


def test_vader_must_confirm_only_the_models_less_sure_labels():
    nlp = spacy.blank("en")
    sureness = {"Zentra 1": 0.5, "Zentra 2": 0.9, "Zentra 3": 0.6, "terrible Zentra": 0.4}
    samples = [
        Sample(RawPost(text), PreparedPost(ParsedPost.from_doc(nlp(text)), [], probs), "negative")
        for text, p in sureness.items()
        for probs in [np.array([p, (1 - p) / 2, (1 - p) / 2])]
    ]
    pile = Pile(4, samples, samples, [], AuthorHistory())
    knowledge = Knowledge(Lexicon(), Lexicon(), [], [])

    def doubtful(**settings):
        data = training_data(pile, knowledge, replace(DEFAULT, **settings))
        assert len(data.posts) + len(data.doubtful) == 4
        return [post.post.text for post in data.doubtful]

    assert doubtful(trusted_share=0.5) == ["Zentra 1"]
    assert doubtful(trusted_share=0) == ["Zentra 1", "Zentra 2", "Zentra 3"]
    assert doubtful(vader_must_agree=False) == []


def test_label_factors_undo_a_lean():
    of_model = np.random.default_rng(0).dirichlet([1, 2, 3], 5000)
    leaning = of_model * [0.5, 1, 2]
    factors = np.array(label_factors(leaning / leaning.sum(1, keepdims=True), of_model))
    assert factors / factors[1] == pytest.approx([2, 1, 0.5], rel=0.03)
    assert label_factors(of_model, of_model) == pytest.approx([1, 1, 1], abs=1e-3)


@pytest.mark.parametrize(
    "changes", [{"balance": "none"}, {"balance": "sample"}, {"balance": "none", "steps": 2}]
)
@pytest.mark.slow
def test_the_blend_gives_a_rare_label_as_often_as_the_model(changes):
    random, nlp = np.random.default_rng(0), spacy.blank("en")

    def made_up(n):
        for probs in random.dirichlet([1, 2, 4], n):
            # Each word hints at one label.
            words = [f"w{i}x{random.integers(40)}" for i in random.choice(3, 6, p=probs)]
            yield PostFacts(ParsedPost.from_doc(nlp(" ".join(words))), [], [0, 0, 0], probs)

    def n_rare(probabilities):
        return (np.argmax(probabilities, 1) == 0).sum()

    posts, new = list(made_up(4000)), list(made_up(4000))
    labels = [SENTIMENTS[post.model_probs.argmax()] for post in posts]
    data = TrainingData(posts[:2000], labels[:2000], labels[:2000], posts[2000:])
    recipe = replace(DEFAULT, model_weight=0.4, **changes)
    wanted = n_rare([post.model_probs for post in new])
    classifier = train_classifier(data, recipe)
    about_as_many = pytest.approx(wanted, rel=0.25)
    assert n_rare(classifier.predict(new)) == about_as_many
    assert n_rare(replace(classifier, label_factors=None).predict(new)) != about_as_many


def test_c_is_chosen_on_a_sample_but_every_post_is_learned():
    # Each row has a feature of its own, and the last class is too rare for a plain sample.
    classes = np.array([0, 1] * 100 + [2] * 3)
    matrix = csr_matrix(np.hstack([np.eye(3)[classes], np.eye(len(classes))]))
    fitted = fit_svm(matrix, classes, replace(DEFAULT, search_posts=20))
    assert fitted.held_out.argmax(1).tolist() == classes.tolist()
    assert (fitted.svm.coef_[classes, 3 + np.arange(len(classes))] > 0).all()


def test_balancing():
    labels = ["a"] * 7 + ["b"] * 2 + ["c"] * 3
    assert Counter(labels[row] for row in balanced_rows(labels, 0)) == {"a": 2, "b": 2, "c": 2}


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [
        (slice(None), {"target": "Nokia"}, "None of the 125 posts names 'Nokia'"),
        (slice(0), {}, "There are no posts"),
        (slice(20), {}, "Too few posts: 20 name"),
        (
            slice(0, 120, 2),
            {"recipe": replace(PAPER, vader_threshold=1)},
            "0 of the 60 .* negative",
        ),
        (slice(None), {"pipeline": "en_core_web_xl"}, "python -m spacy download en_core_web_xl"),
        (slice(None), {"pipeline": "blank:es"}, "VADER.* reads English"),
        (slice(None), {"lang": "es"}, "blank:en is a pipeline for 'en'"),
        (slice(None), {"lang": "fr", "pipeline": None, "recipe": DEFAULT}, "cannot label"),
        (slice(None), {"lang": "english", "pipeline": None}, "cannot open"),
        (slice(None), {"lang": "es", "pipeline": None, "recipe": DEFAULT}, "not in the language"),
        (slice(None), {"background": [""]}, "background corpus has no words"),
    ],
)
def test_what_cannot_be_learned_is_explained(posts, rows, settings, message):
    with pytest.raises(ValueError, match=message):
        adapt(
            posts[rows], **{"target": "Zentra", "recipe": PAPER, "pipeline": "blank:en", **settings}
        )


@pytest.mark.parametrize("lang", ["es", None])
def test_spanish_needs_nothing_but_the_package(lang, tmp_path):
    patterns = [
        "Me encanta Zentra, la batería es genial",
        "Odio a Zentra, la atención al cliente es horrible",
        "La tienda de Zentra abre el lunes por la mañana",
    ]
    posts = [f"{pattern} ({n})" for pattern in patterns for n in range(20)]
    adapted = adapt(posts, "Zentra", lang=lang, threads=1)
    assert sum(adapted.labels.values()) == len(posts)
    assert "batería" in adapted.knowledge.related
    assert adapted.knowledge.add_on.score("genial") > 0 > adapted.knowledge.add_on.score("horrible")
    # It also runs if no word was learned.
    adapted.nlp.get_pipe("target_lexicon").add_on = Lexicon()
    adapted.to_disk(tmp_path)
    assert spacy.load(tmp_path)("Odio a Zentra, es horrible").ents[0]._.sentiment == "negative"


def test_the_language_is_found_also_where_accents_are_characters_of_their_own():
    patterns = ["Me encanta Zentra, la conexión es genial", "Odio a Zentra; la atención es pésima"]
    patterns.append("¿Abre Zentra el día")
    posts = [unicodedata.normalize("NFD", f"{x} {n}") for x in patterns for n in range(20)]
    assert adapt(posts, "Zentra", threads=1).nlp.lang == "es"


def test_an_untrained_component_says_how_to_train_it():
    nlp = spacy.blank("en")
    nlp.add_pipe("target_matcher")
    nlp.add_pipe("target_svm")
    with pytest.raises(ValueError, match="targetsent adapt"):
        nlp("Zentra")


def test_a_recipe_is_the_default_one_but_for_what_is_given():
    assert Recipe(seed=1) == replace(DEFAULT, seed=1)


def test_the_default_recipe_learns_its_lists_without_a_parser(posts):
    adapted = adapt(
        [*posts, "J'adore mon Zentra, il est vraiment très rapide et très beau"], "Zentra"
    )
    assert adapted.nlp.pipe_names[:2] == ["target_matcher", "competitor_matcher"]
    assert {"battery", "screen", "charger"} <= set(adapted.knowledge.related)
    assert adapted.knowledge.competitors == ["Android", "Pixel"]
    assert adapted.n_foreign == 1


def test_no_handle_is_saved(posts):
    signed = [post._replace(text=f"@ann_{post.author} {post.text}") for post in posts]
    adapted = adapt(signed, "Zentra", recipe=PAPER, pipeline="blank:en")
    assert b"ann_user" not in adapted.nlp.to_bytes()


def test_settings():
    recipe = PAPER.with_settings(["steps=2", "features=words, model", "negation=True"])
    assert recipe == replace(PAPER, steps=2, features=("words", "model"), negation=True)


@pytest.mark.parametrize(
    "setting", ["step=2", "steps=3", "steps", "negation=1", "model_weight=nan"]
)
def test_a_bad_setting_is_refused(setting):
    with pytest.raises(ValueError, match=setting.split("=")[0]):
        PAPER.with_settings([setting])


@pytest.fixture
def posts_file(posts, tmp_path):
    with (tmp_path / "posts.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "author"), *(post[:2] for post in posts)])
    return tmp_path / "posts.csv"


@pytest.mark.slow
def test_edited_lists_can_be_passed_back(posts_file, tagger, tmp_path, capsys):
    common = {"pipeline": str(tagger), "settings": ["labeller=vader", "model_weight=0"]}
    first, second = tmp_path / "first", tmp_path / "second"
    adapt_command(posts_file, "Zentra", first, **common)
    assert "Competitors: Android, Pixel\n" in capsys.readouterr().out
    for name, line in [("competitors.txt", "Galaxy Note"), ("lexicon.tsv", "meh\t-0.3")]:
        (first / name).write_text((first / name).read_text() + line)
    lists = {"related": "related.txt", "competitors": "competitors.txt", "lexicon": "lexicon.tsv"}
    adapt_command(
        posts_file, "Zentra", second, **common, **{k: first / v for k, v in lists.items()}
    )
    doc = spacy.load(second)("meh Zentra or #GalaxyNote")
    assert [span.id_ for span in doc.spans["competitors"]] == ["Galaxy Note"]
    assert doc.ents[0]._.on_target_score == -0.3
    assert Lexicon.read(second / "lexicon.tsv").table == Lexicon.read(first / "lexicon.tsv").table


def write_dated(path, texts, date):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "date"), *((text, date) for text in texts)])
    return path


UNCLEAR, CLEAR = "01/02/2024", "2024-02-01"


@pytest.mark.parametrize(
    ("date", "n_others", "background_date", "options", "is_refused"),
    [
        (UNCLEAR, 124, None, [], False),
        (UNCLEAR, 125, None, [], True),
        (UNCLEAR, 125, None, ["day_first"], False),
        (UNCLEAR, 125, None, ["related", "competitors"], False),
        (UNCLEAR, 0, "", [], False),
        ("", 0, UNCLEAR, [], False),
        (UNCLEAR, 0, CLEAR, [], True),
        (CLEAR, 0, UNCLEAR, [], True),
    ],
)
def test_unclear_dates_are_refused_only_if_they_would_be_used(
    posts, tmp_path, date, n_others, background_date, options, is_refused
):
    texts = [post.text for post in posts] + [f"Day {n}" for n in range(n_others)]
    words = tmp_path / "words.txt"
    words.write_text("great\t1\n")
    given = {name: True if name == "day_first" else words for name in options}
    if background_date is not None:
        given["background"] = write_dated(tmp_path / "general.csv", ["A day"], background_date)
    path, output = write_dated(tmp_path / "posts.csv", texts, date), tmp_path / "out"
    culprit = "posts.csv" if date == UNCLEAR else "general.csv"
    refusal = pytest.raises(ValueError, match=f"{culprit}: .*--day-first")
    with refusal if is_refused else nullcontext():
        adapt_command(
            path, "Zentra", output, recipe="paper", pipeline="blank:en", base_lexicon=words, **given
        )
    assert output.exists() != is_refused


def test_a_failure_leaves_nothing_and_overwrites_nothing(posts_file, tmp_path):
    with pytest.raises(ValueError, match="already exists"):
        adapt_command(posts_file, "Zentra", tmp_path)
    with pytest.raises(ValueError, match="None of"):
        adapt_command(posts_file, "Nokia", tmp_path / "out", recipe="paper", pipeline="blank:en")
    assert list(tmp_path.iterdir()) == [posts_file]


def test_the_model_that_is_named_is_opened(posts, tmp_path):
    with pytest.raises(FileNotFoundError, match="is not a model folder"):
        adapt(posts, "Zentra", pipeline="blank:en", model=tmp_path)
