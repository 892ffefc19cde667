"""The spaCy components, their extensions and their Thinc architectures."""
