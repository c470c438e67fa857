game: nim.py:Nim
learning: {from: self_play, window: 2}
optimizer: {population: 4}
tournament: {rounds: 8}
genes:
  "spare[1:]": {frozen: true}
yardsticks: {every: 1, pairs: 4}
playoff: {finalists: 1, past_champions: 0, pairs: 4, verdict_pairs: 4}
stages:
  - budget: {games: 400}
  - generations: 2
