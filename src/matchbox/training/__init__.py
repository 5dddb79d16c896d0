"""Learning to play. Only `nightly` needs a database, and nothing here needs Discord."""
