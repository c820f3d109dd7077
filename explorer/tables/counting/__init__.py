"""Last step: from the chosen columns to counts by label."""
