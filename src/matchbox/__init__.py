"""A Discord bot for rated games against friends and agents."""
