# The Go champion, weights/go.json: go-expert's player, whose expert iteration goes on here with a deeper search.
# To rebuild it: evolve run go-refine --out runs/go && evolve export runs/go --output weights/go.json
game: go
start: ../weights/go-expert.json
seed: 3
generations: 9
options: {size: 13, playouts: 2000, adjudicate: true}

# The rate is low, because a stage's first lessons would otherwise overfit a few games and undo the start's priors.
learning: {from: self_play, rate: 0.015, share: 0.5, window: 6}
optimizer: {population: 4}
tournament: {rounds: 4}
genes:
  "*": {frozen: true}
  "prior_*": {frozen: false}

# Games that only measure teach nothing, so there are few of them.
yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 3, verdict_pairs: 1}
