"""python -m simcomp.parse grammar=FILE sentences=FILE"""

from simcomp.cli import launch

if __name__ == "__main__":
    launch("parse")
