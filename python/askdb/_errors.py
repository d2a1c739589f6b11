"""The exceptions."""


class Error(Exception):
    """A failure, with a `code` for programs and a `hint` that gives the remedy."""

    def __init__(self, code: str, message: str, hint: str) -> None:
        super().__init__(code, message, hint)
        self.code = code
        self.message = message
        self.hint = hint

    def __str__(self) -> str:
        return f"{self.message}\nhint: {self.hint}" if self.hint else self.message


class ToolError(Exception):
    """Raised by a tool to tell the model what went wrong, so that it may try again."""
