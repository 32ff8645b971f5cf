"""Entropy reduction against people: reading times, ERPs and garden paths."""
