# This job makes weights/go-refine.json, where go-deep starts: go-expert's player, with the search's constants tuned again.
# To rebuild it: evolve run go-refine --out runs/refine && evolve export runs/refine --output weights/go-refine.json
game: go
start: ../weights/go-expert.json
seed: 5
generations: 36
options: {size: 15, playouts: 320, adjudicate: true}

optimizer: {kind: twins, population: 32, sigma: 1, step: 0.2, half_life: 25}
tournament: {rounds: 1}
genes:
  "*": {frozen: true}
  # Visit counts teach a prior less regard for the last moves than professionals have, so games judge how much it needs.
  "search_last_*": {frozen: false, step: 150}
  "search_own_last_*": {frozen: false, step: 100}
  search_prior_spread: {frozen: false, step: 30}
  search_prior_range: {frozen: false}
  search_exploration: {frozen: false}
  search_lean: {frozen: false}
  search_rave_trust: {frozen: false}
  search_even_visits: {frozen: false}
  search_stake: {frozen: false, step: 80}
  search_reply_odds: {frozen: false}
  local_gain: {frozen: false, step: 400}

yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 20, verdict_pairs: 30}
