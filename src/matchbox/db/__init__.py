"""Tables, queries and migrations. No other package writes SQL."""
