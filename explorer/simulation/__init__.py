"""Distribution families, samplers, repeated runs and their estimates."""
