"""Restore transcript files and folders: the formats and a `Restorer`, put together."""
