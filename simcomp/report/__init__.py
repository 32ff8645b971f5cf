"""Pages, figures and the terminal."""
