from spacy_targetsent.analysis.pipelines import PipelineSettings
from spacy_targetsent.analysis.scoring import TextScorer, TextToScore


def test_the_model_reads_only_the_texts_that_can_hold_a_named_target(monkeypatch):
    scorer = TextScorer(PipelineSettings.of(targets=["Acme"]))
    component, seen = scorer.nlp.get_pipe("target_sentiment"), []
    read = component.read
    monkeypatch.setattr(component, "read", lambda texts: seen.extend(texts) or read(texts))
    texts = [
        TextToScore("I love Nike"),
        TextToScore("I love #Acme"),
        TextToScore("Я люблю Acme, отличный сервис"),
        TextToScore("Awful", subject="Acme"),
    ]
    names = [found and [target.name for target in found] for found in scorer.score(texts)]
    assert names == [[], ["Acme"], None, ["Acme"]]
    assert seen == ["I love #Acme", "Awful"]
