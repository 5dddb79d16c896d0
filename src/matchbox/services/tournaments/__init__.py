"""Tournaments: from their creation, through the rounds that run themselves, to the prizes."""
