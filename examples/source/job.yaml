# Learns the material and the piece-square tables in eval.c. docs/source.md walks through it.
game: uci
options:
  command: ./engine
  depth: 2
  opening_moves: 8
source: {files: [eval.c], build: [make]}
genes: {material: {low: 30, high: 1500}, squares: {low: -400, high: 400}}
learning: {from: self_play}
generations: 4
optimizer: {population: 4}
tournament: {rounds: 64}
yardsticks: {pairs: 5}
playoff: {finalists: 0, past_champions: 0, verdict_pairs: 50}
