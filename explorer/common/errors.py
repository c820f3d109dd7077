"""The one error that bad input raises."""


class InputError(ValueError):
    """Bad input. The message names the cause and the cure.

    `field` names the parameter at fault, so that the window can show the message beside its control.
    """

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
