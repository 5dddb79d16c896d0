"""How minimax comes by its networks and opening books, from games against itself."""
