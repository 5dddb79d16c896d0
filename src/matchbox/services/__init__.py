"""The whole product without Discord. Each function takes a `Core` and returns plain values."""
