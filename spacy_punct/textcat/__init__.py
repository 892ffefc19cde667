"""Text classification: the AEDA augmenter, TextCNN, and the steps from a table to a report."""
