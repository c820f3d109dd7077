"""Playing lessons, and writing them."""
