"""A callback that is named in the config of taggers that 0.1.0 and 0.2.0 saved."""

from collections.abc import Callable

from spacy.language import Language
from spacy.util import registry

from ..lexicon.lexicon import Lexicon


@registry.callbacks("targetsent.add_lexicon.v1")
def make_lexicon_adder(
    path: str | None, format: str = "tsv", component: str = "target_lexicon"
) -> Callable[[Language], Language]:
    """For `[initialize.before_init]`. Without a path it adds nothing."""

    def add_lexicon(nlp: Language) -> Language:
        if path is not None:
            nlp.get_pipe(component).add(Lexicon.read(path, format))  # type: ignore[attr-defined]
        return nlp

    return add_lexicon
