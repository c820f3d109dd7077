"""Ways to draw a statistic's value on fresh data. Every one is exact in law."""
