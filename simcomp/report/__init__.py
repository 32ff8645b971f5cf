"""Figures and pages, from the tables that models and `simcomp.stats` give.

Each figure function returns a matplotlib `Figure`, and leaves matplotlib's settings as they were.
Each name is loaded when it is first used. docs/reports.md explains them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
