"""The window. Only this package imports Qt, and this module does not, so that the worker stays light."""
