"""The `debiasing` workflow."""
