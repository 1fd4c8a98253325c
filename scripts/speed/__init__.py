"""The rows of `scripts.speed`."""
