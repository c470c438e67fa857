# This job evolves eleven weights for lines, forks and squares from zero, by self-play, until nobody can beat them.
# This player has no win-or-block filter, so it must also learn to win and to block.
game: tictactoe

# One move in ten is random, so that self-play meets every line of play. Results are exact probabilities.
options: {exact: true, slips: 0.1}
seed: 1
generations: 60
optimizer: {kind: ga, population: 128, spread: 3}
tournament: {rounds: 2}
rewards: {win: 1, draw: 0, loss: -10}
yardsticks: {players: [careful], every: 2, pairs: 1}
playoff: {pairs: 1, verdict_pairs: 1}

genes:
  use_heuristic: {value: 1}
  "x_*": {frozen: true}
  "o_*": {frozen: true}
  "square_*": {frozen: false}
  "line_*": {frozen: false}
  "fork_*": {frozen: false}
