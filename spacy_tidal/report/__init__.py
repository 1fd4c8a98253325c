"""Pages and terminal summaries. They are made from plain dicts, so saved JSON renders too."""
