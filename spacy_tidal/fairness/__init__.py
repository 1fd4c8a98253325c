"""Counterfactuals, audits, debiasing and agreement."""
