"""From the cells of all samples to the categories that they share: fitted once, and then applied."""
