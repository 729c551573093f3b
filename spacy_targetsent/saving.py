"""The promise about saved things: every later release opens them, and no earlier one misreads."""


def check_format(what: str, found: object, latest: int) -> None:
    """Refuse a format that this release does not know. It knows all from 1 to `latest`."""
    if found not in range(1, latest + 1):
        raise ValueError(
            f"{what} has format {found!r}, and this release reads up to format {latest}. "
            "If a later release saved it, upgrade spacy-targetsent."
        )
