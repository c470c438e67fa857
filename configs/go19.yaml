# This job makes weights/go-static.json, the champion that plays Go without a search.
# It starts from zero, runs two stages on 9x9, and ends on the full board.
# To rebuild it: evolve run go19 --out runs/go19 && evolve export runs/go19 --output weights/go-static.json
game: go
options: {size: 9, komi: 7.5}
seed: 1

# These keys are each stage's defaults.
optimizer: {kind: twins, population: 1024, sigma: 1, step: 0.6, half_life: 50}
tournament: {rounds: 2}
rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
yardsticks: {players: [random], every: 10, pairs: 100}
playoff: {finalists: 1, pairs: 200}

stages:
  # Games on 9x9 are a dozen times faster, and most of what they teach carries over to 19x19.
  # The first stage tunes only the features.
  - generations: 80
    genes:
      "pattern_*": {frozen: true}

  # The second stage tunes every gene, including the 3x3 patterns.
  - generations: 170
    optimizer: {step: 0.4, half_life: 100}

  # The last stage moves to the board that the contest uses.
  - options: {size: 19}
    generations: 160
    optimizer: {population: 512, step: 0.35, half_life: 80}
    tournament: {rounds: 1}
    yardsticks: {every: 20, pairs: 50}
    playoff: {past_champions: 1, pairs: 100}
