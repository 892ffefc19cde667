"""Plain text as arrays: words, labels, edits. Needs only NumPy."""
