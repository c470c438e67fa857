# This job makes the shipped tic-tac-toe champion. It runs the algorithm of tictactoe-article on exact probabilities.
game: tictactoe
seed: 1
generations: 30

# Random openings of up to seven moves bring up every board, so the champion also plays well on the boards that
# its own play avoids. They also remove the local optima, since each gene then counts on its own.
options: {exact: true, opening_moves: 7}

optimizer:
  population: 300
  founders: anywhere
  elites: 10
  selection: elites
  crossover: uniform
  mutation: {kind: reset, count: 1}

tournament: {opponents: [careful], rounds: 1}
rewards: {win: 1, draw: 0, loss: -100}  # If two rewards are equal, the player with fewer losses ranks higher.
yardsticks: {players: [careful], every: 2}

stages:
  - seat: 1
    genes: {"o_*": {frozen: true}}
  - seat: 2
    genes: {"x_*": {frozen: true}}
