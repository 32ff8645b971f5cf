"""Comprehension of sentences that were never trained."""
