"""Exact moments, sparse tables and linear programmes."""
