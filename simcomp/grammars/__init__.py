"""Multiple context-free and Minimalist Grammars, and what they share with PCFGs.

`simcomp.load_grammar` opens any grammar's file. The names here take the steps one at a time.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
