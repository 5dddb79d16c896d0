"""Pure arithmetic for ratings."""
