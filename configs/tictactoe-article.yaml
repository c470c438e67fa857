# The experiment of "The Invincible Genetic Algorithm". Each board that passes the win-or-block filter has one
# gene, whose value is a move. X evolves first, then O, and the champion holds both.
game: tictactoe
options: {games: 1000}  # Each individual's, in each generation. Add exact: true for the true odds.
seed: 1
generations: 15

optimizer:
  kind: ga
  population: 1000
  founders: anywhere                 # Random individuals.
  elites: 10                         # The best 10 survive,
  selection: {kind: elites}          # and each has 99 children,
  crossover: {kind: none}
  mutation: {kind: reset, count: 1}  # with one mutation each. Raise the count for a few.

# No self-play: everyone meets the careful random player, each with luck of its own.
tournament: {opponents: [careful], rounds: 1, same_seeds: false}
rewards: {win: 1, draw: 0, loss: -7}
yardsticks: {players: [careful], every: 1, pairs: 10}
playoff: {finalists: 10, pairs: 200, verdict_pairs: 50}

stages:
  - seat: 1
    genes: {"o_*": {frozen: true}}
  - seat: 2
    genes: {"x_*": {frozen: true}}
