"""Why a span has its sentiment, and a view of a Doc with its results."""
