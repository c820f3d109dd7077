"""The icon, the example experiments and data, and the manual."""
