"""The work behind each command: `main(config, folder)`."""
