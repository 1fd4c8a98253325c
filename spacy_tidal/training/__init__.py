"""What `spacy train` resolves by name: a corpus reader, a batcher and the pairing."""
