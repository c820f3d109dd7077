"""From the worst case over all distributions to threshold laws and rows."""
