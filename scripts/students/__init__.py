"""Distilling the two scorers into small models."""
