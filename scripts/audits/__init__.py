"""The `audits` workflow."""
