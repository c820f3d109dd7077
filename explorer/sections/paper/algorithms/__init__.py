"""Paper › Algorithms: one real test, taken apart."""
