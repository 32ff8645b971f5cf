"""What people did while reading: their tables, the public corpora, and alignment with models."""

from simcomp.human.corpora import read_natural_stories, read_sap, read_ucl

__all__ = ["read_natural_stories", "read_sap", "read_ucl"]
