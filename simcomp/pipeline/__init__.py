"""From settings to results: the science, wired to files and run folders."""
