"""Learning to play. Nothing here needs a database or Discord."""
