"""Adding the mentions, and scores if asked, to each row of a corpus."""
