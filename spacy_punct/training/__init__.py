"""From a corpus to an exported model, with torch and without spaCy."""
