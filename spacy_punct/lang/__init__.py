"""A module for each language."""
