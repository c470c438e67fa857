# Learns the material and the piece-square tables in eval.c. docs/source.md walks through it.
game: uci
options:
  command: ./engine
  depth: 2
  opening_moves: 8
  tables:
    material: {phase: [mg, eg], piece: [p, n, b, r, q]}
    squares: {phase: [mg, eg], piece: [p, n, b, r, q, k], first_square: a8}
source: {files: [eval.c], build: [make]}
genes: {material: {low: 30, high: 1500}, squares: {low: -400, high: 400}}
learning: {from: self_play}
generations: 4
optimizer: {population: 4}
tournament: {rounds: 64}
yardsticks: {pairs: 5}
playoff: {finalists: 0, past_champions: 0, verdict_pairs: 50}
