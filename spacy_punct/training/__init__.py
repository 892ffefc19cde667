"""What `spacy train` and the project steps need: corpora, readers, checkpoints, export."""
