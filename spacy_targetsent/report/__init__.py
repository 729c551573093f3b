"""One self-contained HTML page about the results of `analyze`."""
