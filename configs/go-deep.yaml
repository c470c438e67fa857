# The Go champion, weights/go.json: go-refine's player, with the search's constants tuned for deep searches.
# To rebuild it: evolve run go-deep --out runs/go && evolve export runs/go --output weights/go.json
game: go
start: ../weights/go-refine.json
seed: 7
generations: 12
options: {size: 13, playouts: 2500, adjudicate: true}

optimizer: {kind: twins, population: 32, sigma: 1, step: 0.35, half_life: 5}
tournament: {rounds: 1}
genes:
  "*": {frozen: true}
  # These hardly matter in a search of a few hundred playouts, so earlier configs could not judge them.
  search_rave_trust: {frozen: false, step: 200}
  search_rave_fade: {frozen: false}
  search_exploration: {frozen: false, step: 120}
  search_lean_visits: {frozen: false, step: 200}
  search_even_visits: {frozen: false}
  search_reply_odds: {frozen: false}
  search_margin_share: {frozen: false}

yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 20, verdict_pairs: 2}
