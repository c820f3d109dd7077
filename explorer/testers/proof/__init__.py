"""Bounds on the disagreement and both errors, on every distribution. The manual's page gives the proof."""
