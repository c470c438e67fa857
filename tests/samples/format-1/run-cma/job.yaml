format: 1
name: sample
game: closest.py:Closest
seed: 1
start: null
options: {}
seat: null
generations: 2
optimizer: {kind: cma, population: 4, sigma: 1.0}
tournament:
  pairing: sampled
  rounds: 2
  opponents: []
  past_champions: 0
  same_seeds: true
rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
yardsticks:
  players: []
  every: 10
  pairs: 2
playoff: {finalists: 3, past_champions: 2, pairs: 2, verdict_pairs: 5}
genes: {}
folder: ..
scheduler: null
