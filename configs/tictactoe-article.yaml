# This job repeats the experiment of "The Invincible Genetic Algorithm". The player always takes a win or blocks
# one. Every other board has one gene, whose value is a move. X evolves first and then O, and the champion holds both.
game: tictactoe
options: {games: 1000}  # The games of each individual in a generation. Add exact: true for the true odds.
seed: 1
generations: 15

optimizer:
  kind: ga
  population: 1000
  founders: anywhere                 # The initial population is random.
  elites: 10                         # The best 10 individuals survive.
  selection: {kind: elites}          # Each of them has 99 children.
  crossover: {kind: none}
  mutation: {kind: reset, count: 1}  # Each child has one mutation. Raise the count for more.

# There is no self-play. Every individual plays the careful random player, on seeds of its own.
tournament: {opponents: [careful], rounds: 1, same_seeds: false}
rewards: {win: 1, draw: 0, loss: -7}
yardsticks: {players: [careful], every: 1, pairs: 10}
playoff: {finalists: 10, pairs: 200, verdict_pairs: 50}

stages:
  - seat: 1
    genes: {"o_*": {frozen: true}}
  - seat: 2
    genes: {"x_*": {frozen: true}}
