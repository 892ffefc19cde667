"""Transcript files: find the words in one, and write it back with nothing else changed."""
