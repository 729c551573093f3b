"""Rows of posts in, rows of results out: from files, DataFrames and Spark."""
