"""Samples of the world → situation vectors; beliefs."""

MAX_DIMENSIONS = 20_000  # over a hundred times the paper's 150
