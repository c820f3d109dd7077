"""What leaves the program as text: reports, scripts and CSV."""
