"""From a model and a text to a result. On a CPU this needs neither spaCy nor torch."""
