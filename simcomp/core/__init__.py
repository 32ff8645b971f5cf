"""What every part stands on: the contracts for models and measures, text, units and files."""
