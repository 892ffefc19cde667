"""From a model folder and a text to a result. The CPU path needs neither spaCy nor torch."""
