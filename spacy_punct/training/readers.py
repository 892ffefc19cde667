"""Public names of functions in `pipeline`. Unlike the rest of `training`, these need spaCy."""

from ..pipeline.examples import make_example
from ..pipeline.readers import make_dev_corpus, make_training_corpus

__all__ = ["make_dev_corpus", "make_example", "make_training_corpus"]
