"""Draws the charts of `study.views` with pyqtgraph."""
