"""Run folders and Weights & Biases."""
