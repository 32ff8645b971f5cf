"""Write files for dispace and Mesh: `python -m simcomp.export --help`."""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("export")
