"""The `portrayal` workflow."""
