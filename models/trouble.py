"""The one kind of error that is shown to people as it is."""


class Trouble(Exception):
    """Something is wrong with the input or the computer, not with the program.

    The message names the cause and the remedy, in words for someone who does not program.
    """


class Refused(Trouble):
    """The hub will not give a model from this source. Another source, or another model, may do."""


def first_line(error: Exception) -> str:
    """A library's own words for what went wrong, short enough to quote."""
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
