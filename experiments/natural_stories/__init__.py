"""Surprisal and entropy reduction against reading times in Natural Stories (Futrell et al.)."""
