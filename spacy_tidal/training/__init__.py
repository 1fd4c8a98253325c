"""Corpus readers, batchers and label building."""
