"""Why nothing can be cheaper: hard instances, their information, and the sample walk."""
