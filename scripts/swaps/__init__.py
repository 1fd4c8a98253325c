"""Builds the tables that swaps read, and samples swaps to judge."""
