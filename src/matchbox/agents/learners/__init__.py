"""The agents that have learned: how they see a game, their tables and networks, and their files.

`training` holds the learning itself.
"""
