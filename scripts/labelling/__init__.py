"""Checks of the agreement figures."""
