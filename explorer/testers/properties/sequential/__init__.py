"""The sequential method: a lab stops as soon as it is clear on which side of the threshold it will end."""
