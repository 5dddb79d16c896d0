"""Solo games, and the contests that are made of them."""
