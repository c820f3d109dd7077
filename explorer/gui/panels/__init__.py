"""Controls, forms and tables."""
