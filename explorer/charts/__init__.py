"""Charts as plain data, which the window draws and every export reads."""
