"""Every setting of the method."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from math import inf, isnan
from typing import Any

FEATURE_GROUPS = ("words", "on-target", "lexicon", "author", "model")
CUES = ("vs", "or", "than", "over", "switch")

_CHOICES = {
    "labeller": ("vader", "model"),
    "balance": ("sample", "weight", "none"),
    "steps": (1, 2),
    "features": FEATURE_GROUPS,
    "cues": CUES,
}
# Other numbers go from 0 up.
_RANGES = {
    "folds": (2, inf),
    "model_weight": (0, 1),
    "trusted_share": (0, 1),
    "related_pmi": (-inf, inf),
    "competitor_pmi": (-inf, inf),
}


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's. docs/appendix/adaptation-method.md explains each."""

    drop_retweets: bool = True
    drop_links: bool = True
    labeller: str = "vader"
    vader_threshold: float = 0.05
    vader_must_agree: bool = False

    word_min_posts: int = 10
    word_min_difference: float = 0.4
    word_min_z: float = 0.0
    related_pmi: float = 0.0
    competitor_pmi: float = 0.0
    cues: tuple[str, ...] = ("vs",)
    rank_lists: bool = False
    min_authors: int = 1
    competitor_support: float = 5.0
    max_related: int = 40
    max_competitors: int = 10

    negation: bool = False
    neutral_threshold: float = 0.66
    invert_threshold: float = 0.2
    balance: str = "sample"

    features: tuple[str, ...] = ("words", "on-target", "author")
    steps: int = 1
    folds: int = 3
    model_weight: float = 0.0
    seed: int = 0
    # New settings go last, so that no positional argument moves.
    trusted_share: float = 0.0
    keep_shares: bool = False
    search_posts: float = inf

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in _CHOICES:
                values = set(value) if isinstance(value, tuple) else {value}
                if not values or not values <= set(_CHOICES[name]):
                    allowed = ", ".join(map(str, _CHOICES[name]))
                    raise ValueError(f"The setting {name} takes {allowed}, not {value!r}.")
            else:
                low, high = _RANGES.get(name, (0, inf))
                if isnan(value) or not low <= value <= high:
                    raise ValueError(f"The setting {name} goes from {low} to {high}, not {value}.")

    @property
    def needs_model(self) -> bool:
        return self.labeller == "model" or "model" in self.features or self.model_weight > 0

    def with_settings(self, settings: Iterable[str]) -> "Recipe":
        """A copy changed by strings such as "steps=2" and "features=words,author"."""
        names = [field.name for field in fields(self)]
        changes = {}
        for setting in settings:
            name, _, value = map(str.strip, setting.partition("="))
            if name not in names:
                raise ValueError(f"There is no setting {name!r}. There are: {', '.join(names)}.")
            try:
                changes[name] = _parse(value, type(getattr(self, name)))
            except (KeyError, ValueError) as error:
                example = f"{name}={getattr(self, name)}"
                raise ValueError(f"Cannot read {setting!r}; write it like {example}.") from error
        return replace(self, **changes)


def _parse(value: str, kind: type) -> Any:
    if kind is bool:
        return {"true": True, "false": False}[value.lower()]
    return tuple(map(str.strip, value.split(","))) if kind is tuple else kind(value)


PAPER = Recipe()
DEFAULT = Recipe(
    drop_retweets=False,
    drop_links=False,
    labeller="model",
    vader_must_agree=True,
    word_min_z=2.0,
    related_pmi=2.0,
    cues=CUES,
    rank_lists=True,
    min_authors=3,
    negation=True,
    neutral_threshold=inf,
    invert_threshold=inf,
    balance="weight",
    features=("words", "on-target"),
    model_weight=0.7,
    trusted_share=0.6,
    keep_shares=True,
    search_posts=15_000.0,
)
RECIPES = {"default": DEFAULT, "paper": PAPER}
