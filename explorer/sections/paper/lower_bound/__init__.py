"""The Lower bounds page."""
