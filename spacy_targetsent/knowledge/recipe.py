"""Every setting of the method."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from math import inf, isnan
from typing import Any

FEATURE_GROUPS = ("words", "on-target", "lexicon", "author", "model")
CUES = ("vs", "or", "than", "over", "switch", "contrast")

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
    """The defaults are the default recipe. docs/appendix/adaptation-method.md explains each."""

    drop_retweets: bool = False
    drop_links: bool = False
    labeller: str = "model"
    vader_threshold: float = 0.05
    vader_must_agree: bool = True

    word_min_posts: int = 10
    word_min_difference: float = 0.4
    word_min_z: float = 2.0
    related_pmi: float = 2.0
    competitor_pmi: float = 0.0
    cues: tuple[str, ...] = CUES
    rank_lists: bool = True
    min_authors: int = 3
    competitor_support: float = 5.0
    max_related: int = 40
    max_competitors: int = 10

    negation: bool = True
    neutral_threshold: float = inf
    invert_threshold: float = inf
    balance: str = "weight"

    features: tuple[str, ...] = ("words", "on-target")
    steps: int = 1
    folds: int = 3
    model_weight: float = 0.7
    seed: int = 0
    # New settings go last, so that no positional argument moves.
    trusted_share: float = 0.6
    keep_shares: bool = True
    search_posts: float = 15_000.0
    comparisons: bool = True
    competitors_win: bool = True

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
        predicts = "model" in self.features or self.model_weight > 0
        return predicts or self.labeller == "model" or self.rank_lists

    def with_settings(self, settings: Iterable[str]) -> "Recipe":
        """A copy changed by strings such as "steps=2" and "features=words,author"."""
        names = [field.name for field in fields(self)]
        changes = {}
        for setting in settings:
            name, _, value = map(str.strip, setting.partition("="))
            if name not in names:
                raise ValueError(f"There is no setting {name!r}. There are: {', '.join(names)}.")
            try:
                changes[name] = _parse(value, type(getattr(DEFAULT, name)))
            except (KeyError, ValueError) as error:
                example = f"{name}={getattr(self, name)}"
                raise ValueError(f"Cannot read {setting!r}; write it like {example}.") from error
        return replace(self, **changes)


def _parse(value: str, kind: type) -> Any:
    if kind is bool:
        return {"true": True, "false": False}[value.lower()]
    return tuple(map(str.strip, value.split(","))) if kind is tuple else kind(value)


DEFAULT = Recipe()
PAPER = Recipe(
    drop_retweets=True,
    drop_links=True,
    labeller="vader",
    vader_must_agree=False,
    word_min_z=0.0,
    related_pmi=0.0,
    rank_lists=False,
    min_authors=1,
    negation=False,
    neutral_threshold=0.66,
    invert_threshold=0.2,
    balance="sample",
    features=("words", "on-target", "author"),
    model_weight=0.0,
    trusted_share=0.0,
    keep_shares=False,
    search_posts=inf,
    comparisons=False,
)
RECIPES = {"default": DEFAULT, "paper": PAPER}
