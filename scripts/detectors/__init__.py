"""The `detectors` workflow."""
