import spacy
import torch

from spacy_targetsent.corpora.records import LabelledText, Target
from spacy_targetsent.neural.model import bundled_model
from spacy_targetsent.training.export import export_again, import_model
from spacy_targetsent.training.fine_tuning import FineTuner
from spacy_targetsent.training.graph import read_graph_ranges
from spacy_targetsent.tuning.fitting import Depth, train_pipeline

NAMES = ["Apple", "Nike", "Tesla", "Google", "Pepsi", "Sony", "Ford", "Intel", "Adidas", "Honda"]
DAYS = ["today", "again", "this week", "tonight"]
# A trade's own words, which say nothing to the bundled model.
JARGON = {"is in the green column": "positive", "is in the third column": "negative"}


def labelled(text, name, sentiment):
    start = text.index(name)
    return LabelledText(text, (Target(((start, start + len(name)),), sentiment),))


def test_the_whole_model_learns_a_jargon_and_keeps_its_names_and_aspects(tmp_path):
    texts = [
        labelled(f"{name} {words} {day}", name, sentiment)
        for name in NAMES
        for day in DAYS
        for words, sentiment in JARGON.items()
    ]
    trained = train_pipeline(texts)
    assert trained.depth is Depth.WHOLE_MODEL
    assert trained.after["acc"] > 0.9 > trained.before["acc"]
    trained.nlp.to_disk(tmp_path)

    nlp = spacy.load(tmp_path, config={"components.target_sentiment.aspects_key": "aspects"})
    files = nlp.get_pipe("target_sentiment").open_model().files
    assert files.encoder != bundled_model().files.encoder
    assert len(files.encoder) == len(bundled_model().files.encoder)
    docs = nlp.pipe(f"Toyota {words} now" for words in JARGON)
    assert [doc.ents[0]._.sentiment for doc in docs] == list(JARGON.values())
    doc = nlp("I love my Samsung but the battery is terrible")
    assert [span.text for span in (*doc.ents, *doc.spans["aspects"])] == ["Samsung", "battery"]


def test_a_mention_far_into_a_long_text_is_learned_from_in_its_own_window():
    text = "The weather was mild and the roads were dry. " * 40 + "Then Nike called."
    model = bundled_model()
    ((passage,),) = FineTuner(model, [labelled(text, "Nike", "neutral")], "en", 2)._passages
    tokenizer = import_model(model.files).tokenizer
    pieces = map(tokenizer.id_to_token, passage.ids[passage.mentions[0].rows].tolist())
    assert "".join(pieces) == "▁Nike"


def test_an_untrained_network_is_exported_as_it_was():
    model = bundled_model()
    network = import_model(model.files).network
    again = export_again(network, model.files)
    assert read_graph_ranges(again.encoder) == read_graph_ranges(model.files.encoder) != {}
    restored = import_model(again).network.state_dict()
    for name, weights in network.state_dict().items():
        assert torch.isclose(restored[name], weights, atol=1e-6).float().mean() > 0.999, name
