"""Refusals that the window answers in its own way."""

from explorer.common import InputError


class ColumnsNeeded(InputError):
    """Nothing is wrong with the source, but only the user can say which columns to analyse."""


class TooManyGroups(InputError):
    """For closeness. Independence takes any number."""
