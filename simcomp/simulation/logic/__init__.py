"""Formulas: notation, grounding, equivalence, and evaluation over vectors."""
