"""What goes out to raters."""
