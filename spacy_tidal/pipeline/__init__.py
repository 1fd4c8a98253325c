"""The spaCy components: a factory and its class in each file."""
