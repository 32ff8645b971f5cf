"""Plausibility crossed with linguistic frequency."""
