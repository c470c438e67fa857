# Learns the material and the piece-square tables in eval.c. docs/source.md walks through it.
game: uci
options: {command: ./engine}
source: {files: [eval.c], build: [make]}
genes: [material, squares]
learning: {from: self_play}
budget: {time: 2m}
