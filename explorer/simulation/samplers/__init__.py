"""Ways to draw a statistic's value on fresh data. They are exact in law, but for three shortcuts that the
manual's page on architecture lists.
"""
