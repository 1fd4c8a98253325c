"""What comes back from raters, read from any tool or table."""
