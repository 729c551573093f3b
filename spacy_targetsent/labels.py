"""The label sets that every component shares."""

# The order is that of every array of logits or probabilities.
SENTIMENTS = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = SENTIMENTS
MIXED = "mixed"

ENTITY_TYPES = ("PERSON", "ORG", "PRODUCT", "LOC")
ENTITY_TAGS = ("O", *(f"{edge}-{kind}" for kind in ENTITY_TYPES for edge in "BI"))

ASPECT = "ASPECT"

# Nobody holds an opinion of these, so they are not scored unless asked for.
NUMERIC_TYPES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})

# The span group that holds gold sentiment, as each span's label.
GOLD_KEY = "sentiment"
# The span groups of the matchers. Related terms are never counted as mentions.
TARGETS_KEY = "targets"
RELATED_KEY = "related"
COMPETITORS_KEY = "competitors"

SIGILS = "@#$"
