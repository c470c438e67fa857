# The Go champion, weights/go.json: go-expert's player, whose expert iteration goes on here on the full board.
# To rebuild it: evolve run go-expert19 --out runs/go && evolve export runs/go --output weights/go.json
game: go
start: ../weights/go-expert.json
seed: 3
generations: 8
options: {size: 19, playouts: 1200, adjudicate: true}

# Each game is learnt from for five generations.
learning: {from: self_play, rate: 0.1, share: 0.5, window: 5}
optimizer: {population: 4}
tournament: {rounds: 4}
genes:
  "*": {frozen: true}
  "prior_*": {frozen: false}

# Games that only measure teach nothing, so there are few of them.
yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 3, verdict_pairs: 1}
