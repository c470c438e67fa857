# A game of one seat in Python: 457 weights of a neural network.
game: network.py:Imitation
name: network
generations: 300
optimizer: {kind: twins, population: 100, sigma: 0.5, step: 3, half_life: 300}
yardsticks: {every: 25}
