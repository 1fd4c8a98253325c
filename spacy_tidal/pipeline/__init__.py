"""The spaCy components, a folder each."""
