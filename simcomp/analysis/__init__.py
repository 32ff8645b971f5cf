"""Regression, contrasts, figures and reports. This package sees only tables."""
