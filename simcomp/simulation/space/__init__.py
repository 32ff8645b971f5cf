"""Samples of the world → situation vectors; beliefs."""
