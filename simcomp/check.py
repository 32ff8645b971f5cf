"""Diagnose a world and a language: `python -m simcomp.check --help`."""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("check")
