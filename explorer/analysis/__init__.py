"""Protocols, and verdicts on data."""
