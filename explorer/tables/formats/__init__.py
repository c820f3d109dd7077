"""First step: from the bytes of each format to rows of text."""
