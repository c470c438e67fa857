# This job trains the Go champion further, still by self-play alone. It takes many CPU-hours.
# You can stop it at any time, and each finished stage hands its champion to the next.
# To ship its result, see "Training the champion further" in engine/go/README.md.
game: go
start: champion
seed: 2

# These keys are each stage's defaults. The rate is low, so that a few games don't undo the trained priors.
learning: {from: self_play, rate: 0.05, share: 0.5, window: 6}
optimizer: {population: 4}
tournament: {rounds: 2}
genes:
  "*": {frozen: true}

# A lesson can do harm, so the playoff is large enough to keep a start that is clearly better.
yardsticks: {players: [], every: 1000, pairs: 2, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 50, verdict_pairs: 20}

stages:
  # Expert iteration goes on with a much deeper search, which is a better teacher.
  - options: {size: 13, playouts: 400, teacher_playouts: 6000, adjudicate: true}
    generations: 24
    genes:
      "prior_*": {frozen: false}

  # The full board teaches the opening and the centre.
  - options: {size: 19, playouts: 200, teacher_playouts: 6000, adjudicate: true}
    generations: 12
    genes:
      "prior_*": {frozen: false}

  # No gradient reaches the search's constants, so games tune them to suit the learnt priors.
  - options: {size: 15, playouts: 600, adjudicate: true}
    generations: 24
    learning: null
    optimizer: {kind: twins, population: 64, sigma: 1, step: 0.2, half_life: 25}
    tournament: {rounds: 1}
    genes:
      "search_last_*": {frozen: false, step: 150}
      search_exploration: {frozen: false}
      search_lean: {frozen: false}
      search_lean_visits: {frozen: false}
      search_prior_range: {frozen: false}
      search_even_visits: {frozen: false}
      search_rave_trust: {frozen: false}
      search_near_odds: {frozen: false}
      search_tactic_odds: {frozen: false}
      local_gain: {frozen: false}
