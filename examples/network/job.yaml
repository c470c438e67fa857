# This job trains the 457 weights of a neural network, as a single-player game (one seat) written in Python.
game: network.py:Imitation
name: network
generations: 300
optimizer: {kind: twins, population: 100, sigma: 0.5, step: 3, half_life: 300}
yardsticks: {every: 25}
