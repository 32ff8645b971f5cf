"""Multiple context-free grammars: their rules, notation and chart."""
