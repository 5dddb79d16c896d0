"""The one kind of error that is meant for people."""


class Refusal(Exception):
    """A request that cannot be met. Its text names the cause and is shown as it is.

    The text never quotes what a member typed, so it needs no escaping.
    """
