"""Pure arithmetic: ratings, pairings, standings, prizes, accuracy and the promotion test."""
