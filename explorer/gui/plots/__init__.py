"""Draws the charts of `views` with pyqtgraph."""
