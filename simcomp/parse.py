"""python -m simcomp.parse grammar=FILE sentences=FILE"""

from simcomp.commands.cli import launch

if __name__ == "__main__":
    launch("parse")
