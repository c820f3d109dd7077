"""Paper › Lower bound."""
