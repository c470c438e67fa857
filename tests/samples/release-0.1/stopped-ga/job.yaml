format: 1
name: stopped-ga
game: examples/connect_four/connect_four.py:ConnectFour
seed: 3
start: null
stages:
- options: {opening_moves: 4}
  seat: null
  generations: 2
  optimizer: {kind: twins, population: 8, sigma: 1.0, step: 0.3, half_life: 200}
  tournament:
    pairing: sampled
    rounds: 2
    opponents: []
    past_champions: 0
    same_seeds: true
  rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
  yardsticks:
    players: [random]
    every: 2
    pairs: 3
  playoff: {finalists: 3, past_champions: 2, pairs: 3, verdict_pairs: 5}
  genes: {}
- options: {opening_moves: 4}
  seat: null
  generations: 9
  optimizer:
    kind: ga
    population: 8
    founders: near_start
    spread: 1.0
    selection: {kind: truncation, size: 3, share: 0.25}
    crossover: {kind: mean, probability: 1.0, alpha: 0.5}
    mutation: {kind: gaussian, probability: 1.0, count: null, rate: 1.0, sigma: 1.0, half_life: null}
    elites: 1
  tournament:
    pairing: sampled
    rounds: 2
    opponents: []
    past_champions: 2
    same_seeds: true
  rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
  yardsticks:
    players: [random]
    every: 2
    pairs: 3
  playoff: {finalists: 3, past_champions: 2, pairs: 3, verdict_pairs: 5}
  genes: {}
folder: ..
scheduler: null
