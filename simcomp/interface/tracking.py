"""Logging results to Weights & Biases."""

from simcomp.runs.tracking import log_tables

__all__ = ["log_tables"]
