"""The one error that bad input raises."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from explorer.common.notes import Note
from explorer.common.words import shortened


class InputError(ValueError):
    """Bad input. The message names the cause and the cure.

    Parameters
    ----------
    message : str
    field : str, optional
        The parameter at fault.
    *others : str
        Further parameters that could mend it.

    Examples
    --------
    >>> try:
    ...     explorer.plan("uniformity", n=1, epsilon=0.1, rho=0.1)
    ... except explorer.InputError as error:
    ...     print(error.field, "|", error)
    n | The number of categories n is 1. Choose a whole number from 2 to 1,000,000.
    """

    def __init__(self, message: str, field: str | None = None, *others: str) -> None:
        super().__init__(message)
        self.field = field
        self.note = Note(message, (field, *others) if field else (), "error")
        self.earlier_notes: tuple[Note, ...] = ()  # what was understood before the refusal


@contextmanager
def after_notes(notes: Iterable[Note]) -> Iterator[None]:
    """A refusal in this block carries the notes, as they are by then."""
    try:
        yield
    except InputError as error:
        error.earlier_notes = (*notes, *error.earlier_notes)
        raise


def unusable(error: OSError) -> InputError:
    what = shortened(str(error.filename), 80) if error.filename else "The output"
    return InputError(f"{what} cannot be used ({error.strerror or error}). Choose another name or place.")
