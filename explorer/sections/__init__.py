"""Each section of the window: its settings, controls and buttons, and the job that gives its views."""
