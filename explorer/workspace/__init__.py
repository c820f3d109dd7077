"""What users set up and keep: experiments, and the files that hold them."""
