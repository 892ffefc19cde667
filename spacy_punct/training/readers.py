"""The public name of `pipeline.readers`. Unlike the rest of `training`, it needs spaCy."""

from ..pipeline.readers import make_dev_corpus, make_example, make_training_corpus

__all__ = ["make_dev_corpus", "make_example", "make_training_corpus"]
