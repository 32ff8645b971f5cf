"""Statistics on tables of words, whichever model they come from.

Each name is loaded when it is first used. docs/experiments.md and docs/regression.md explain them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
