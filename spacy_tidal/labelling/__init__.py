"""Assisted labelling (TIDE 3.2 and 4.1): tasks for raters, and the answers that come back."""
