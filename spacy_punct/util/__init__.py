"""Plumbing that knows nothing of text or models."""
