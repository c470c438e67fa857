# This is a good first run. A genetic algorithm learns 9x9 Go from zero, in about two minutes on two cores.
# Every key is explained in docs/jobs.md. You can override any of them, as in: --set rewards.loss=-3
game: go
options: {size: 9, komi: 7.5}
seed: 1
generations: 110

optimizer:
  kind: ga
  population: 256
  selection: {kind: truncation, share: 0.25}  # Parents come from the best quarter.
  crossover: {kind: mean}                     # Averaging two parents cancels some of their luck.
  mutation: {kind: gaussian, sigma: 1}        # Sigma is in units of each gene's own step.
  elites: 1

# Each round pairs the population at random, and each pair plays one opening from both sides.
tournament: {pairing: sampled, rounds: 2}

# Fitness is the mean reward. Equal records are ranked by their score margins.
rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}

# Yardsticks are reference opponents. Progress is measured in Elo over the starting weights, the best
# individual of generation 0 and these players, on seeds that training never uses.
yardsticks: {players: [random], every: 10, pairs: 40}

genes:
  "pattern_*": {frozen: true}  # The 1,107 patterns need a longer run, such as go9.
