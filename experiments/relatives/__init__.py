"""Subject and object relatives under Minimalist Grammars."""
