# The Go champion, weights/go.json: go-expert's player, whose expert iteration goes on here on the full board.
# To rebuild it: evolve run go-refine --out runs/go && evolve export runs/go --output weights/go.json
game: go
start: ../weights/go-expert.json
seed: 4
generations: 14

# Games that only measure teach nothing, so they get a small search.
options: {size: 19, playouts: 100, teacher_playouts: 1000, adjudicate: true}
learning: {from: self_play, rate: 0.2, share: 0.5, window: 6, held_out: 0.03}
optimizer: {population: 4}
tournament: {rounds: 1}
genes:
  "*": {frozen: true}
  "prior_*": {frozen: false}

yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 6, verdict_pairs: 1}
