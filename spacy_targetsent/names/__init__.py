"""When two names are the same, finding given names in a text, and grouping mentions."""
