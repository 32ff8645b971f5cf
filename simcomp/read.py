"""A trained model reads sentences or items: `python -m simcomp.read --help`."""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("read")
