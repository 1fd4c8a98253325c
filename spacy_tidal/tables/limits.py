"""Sizes past which a row is refused. All lie well above real use; docs/files.md lists them."""

MAX_TEXT = 5_000_000  # characters in one text
MAX_RECORD = 64_000_000  # characters in one row, over all of its fields
MAX_DEPTH = 100  # lists and objects inside one another
