"""Statistics, threshold laws and the planner."""
