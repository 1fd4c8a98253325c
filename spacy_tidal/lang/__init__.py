"""What a rewrite needs to know of a language, a folder for each."""
