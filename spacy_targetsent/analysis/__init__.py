"""From a user's table of posts to results, evidence and a report."""
