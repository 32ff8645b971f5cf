# For checking or exporting a world alone.
kind: none
