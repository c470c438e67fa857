# The shipped tic-tac-toe champion: the article's algorithm (see tictactoe-article), on exact odds.
game: tictactoe
seed: 1
generations: 30

# Random openings of up to seven moves bring up every board, so that the champion is right also on those that its
# own play avoids. They also leave evolution no local optimum, since each gene then counts on its own.
options: {exact: true, opening_moves: 7}

optimizer:
  population: 300
  founders: anywhere
  elites: 10
  selection: elites
  crossover: uniform
  mutation: {kind: reset, count: 1}

tournament: {opponents: [careful], rounds: 1}
rewards: {win: 1, draw: 0, loss: -100}  # Of two equal rewards, the one with fewer losses leads.
yardsticks: {players: [careful], every: 2}

stages:
  - seat: 1
    genes: {"o_*": {frozen: true}}
  - seat: 2
    genes: {"x_*": {frozen: true}}
