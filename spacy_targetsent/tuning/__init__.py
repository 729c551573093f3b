"""Fit a pipeline to a user's labels, and measure one against them."""
