format: 1
name: every-key
game: go
options: {size: 9, komi: 6.5, rules: standard, opening_moves: 2}
seed: 3
start: go.json
generations: 5
scheduler: local
optimizer:
  kind: ga
  population: 8
  founders: near_start
  spread: 2
  elites: 2
  selection: {kind: tournament, size: 2, share: 0.5}
  crossover: {kind: blend, probability: 0.9, alpha: 0.2}
  mutation: {kind: gaussian, probability: 0.9, count: 3, rate: 0.5, sigma: 2, half_life: 10}
tournament: {pairing: round_robin, rounds: 1, opponents: ["zero,playouts=0"], past_champions: 1, same_seeds: false}
rewards: {win: 3, draw: 1, loss: 0, margin_tiebreak: false}
yardsticks: {players: [random, champion], every: 2, pairs: 3}
playoff: {finalists: 1, past_champions: 1, pairs: 2, verdict_pairs: 2}
genes:
  "pattern_*": {frozen: true}
  atari_1: {low: 0, high: 50, default: 5, step: 2, group: ataris}
  pass: {value: 0}
stages:
  - {}
  - options: {size: 13}
    optimizer: {kind: twins, sigma: 2, step: 0.1, half_life: 5}
  - optimizer: {kind: cma, sigma: 0.5}
    seat: 1
    tournament: {past_champions: 0}
