"""Multiple context-free and Minimalist Grammars, and what they share with PCFGs."""
