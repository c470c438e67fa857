# Tunes the material and the piece-square tables in eval.c. docs/source.md walks through it.
game: uci
options: {command: ./engine, depth: 2}
source: {files: [eval.c], build: [make]}
genes:
  material: {low: 50, high: 1500, step: 20}
  squares: {low: -150, high: 150, step: 15, symmetry: mirror}
generations: 10
optimizer: {kind: twins, population: 8}
tournament: {rounds: 8}
