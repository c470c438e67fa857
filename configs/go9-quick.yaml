game: go
options: {size: 9}
generations: 60
optimizer: {kind: ga, population: 64}
tournament: {rounds: 8}
genes:
  "pattern_*": {frozen: true}
