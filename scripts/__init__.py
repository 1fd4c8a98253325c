"""Data preparation, experiments and benchmarks, run by project.yml. Not in the wheel."""
