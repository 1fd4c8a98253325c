"""The experiments of the ABLE paper. `spacy project run able-paper` runs them all."""
