"""What every layer uses: errors, notes, argument checks, array types, words and numbers."""

from explorer.common.arrays import Array, Floats, Ints, Shape
from explorer.common.errors import InputError
from explorer.common.notes import Note, Severity
