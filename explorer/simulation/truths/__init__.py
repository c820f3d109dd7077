"""The distributions that simulated labs sample, each at a chosen distance from the null."""
