"""The one compiled search. It knows a game only through `hooks`."""
