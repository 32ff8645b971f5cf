"""From a world and a language to the regression: `python -m simcomp.run --help`."""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("run")
