"""Restoring with a model of the `punctuators` package."""
