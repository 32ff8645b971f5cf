"""Models against people: `python -m simcomp.compare --help`."""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("compare")
