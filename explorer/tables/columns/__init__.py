"""All the columns of a table at once: a sample shows how to code each, and one pass counts them."""
