"""What users keep and share: experiments, protocols, verdicts on data, and what the pages show."""
