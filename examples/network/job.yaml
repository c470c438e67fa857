# This job trains the 457 weights of a neural network, as a single-player game (one seat) written in Python.
game: network.py:Imitation
name: network
budget: {games: 40000}
