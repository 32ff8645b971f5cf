"""Stepwise regression on logged data: `python -m simcomp.regress --help`."""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("regress")
