"""The functions behind the names of `simcomp`. Commands and studies call these."""
