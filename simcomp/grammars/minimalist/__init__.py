"""Minimalist Grammars: lexicons, and their translation into MCFGs."""
