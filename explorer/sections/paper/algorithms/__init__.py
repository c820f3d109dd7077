"""The Step by step section of Explore: one real test, taken apart."""
