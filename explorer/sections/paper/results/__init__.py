"""Paper › Results."""
