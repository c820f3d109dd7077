"""Each property with its methods, and the registry of them all."""
