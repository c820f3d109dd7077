"""Second step: the header, and the part that each column plays."""
