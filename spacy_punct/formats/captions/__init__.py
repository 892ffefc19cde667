"""Subtitle and caption files: cues of text, each with a start and an end."""
