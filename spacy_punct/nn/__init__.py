"""The torch networks. Nothing here knows of spaCy."""
