"""A laboratory for models of word-by-word sentence comprehension.

Each name is loaded when it is first used, so that importing simcomp does not load torch.
docs/python.md is the reference.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
