from experiments import speed
from spacy_targetsent.corpora.records import LabelledText, Target


def test_the_int8_peer_reads_a_text_once_for_each_target(roberta):
    targets = (Target(((7, 11),), "positive"), Target(((12, 16),), "neutral"))
    encoded = speed._in_int8(str(roberta))([LabelledText("I love Acme Zeta", targets)])
    assert [pieces.ends[-1] for pieces, _ in encoded] == [len("I love Acme Zeta . Acme")] * 2
    assert all(hidden.shape == (len(pieces.ids), 64) for pieces, hidden in encoded)
