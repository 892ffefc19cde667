"""Paragraphs, and the opt-in edits that change words."""
