# This job makes weights/go-search.json, where go-expert starts. It refines go19's weights, and tunes the search.
# To rebuild it: evolve run go-search --out runs/search && evolve export runs/search --output weights/go-search.json
game: go
start: ../weights/go-static.json
seed: 1

# These keys are each stage's defaults. Genes that can't affect a stage's games stay frozen in that stage.
optimizer: {kind: twins, population: 1024, sigma: 1.5, step: 0.5, half_life: 40}
tournament: {rounds: 1}
rewards: {win: 1, draw: 0, loss: -1, margin_tiebreak: true}
yardsticks: {players: [], every: 20, pairs: 100}
playoff: {finalists: 1, past_champions: 1, pairs: 200}

stages:
  # First, playout policies play each other on a small board, at thousands of games a second.
  - options: {size: 9, policy_games: 16}
    generations: 80

  # Then they do the same on a larger board.
  - options: {size: 13, policy_games: 16}
    generations: 50
    optimizer: {step: 0.25}

  # The static player's weights give the search its priors, which matter most on the full board.
  # A low learning rate (step) averages away the noise in those weights.
  - options: {size: 19}
    generations: 90
    optimizer: {population: 1024, sigma: 1, step: 0.25, half_life: 60}
    yardsticks: {every: 30, pairs: 50}
    playoff: {past_champions: 0, pairs: 100}

  # Searches play each other to tune the search's constants. These games are slow, so the learning rate is low.
  - options: {size: 13, playouts: 300, adjudicate: true}
    generations: 44
    optimizer: {population: 64, sigma: 1, step: 0.2, half_life: 25}
    genes:
      "*": {frozen: true}
      "search_*": {frozen: false}
    yardsticks: {every: 100, pairs: 2}
    playoff: {past_champions: 0, pairs: 8, verdict_pairs: 40}

  # The playouts' tactics are tuned again, with the patterns frozen so that they add no noise.
  # The odds of a sacrifice that may kill are now tuned too.
  - options: {size: 13, policy_games: 16}
    generations: 40
    optimizer: {sigma: 2, step: 0.2}
    genes:
      "playout_touch_*": {frozen: true}
      "playout_near_*": {frozen: true}
      "playout_away_*": {frozen: true}
      local_sacrifice: {frozen: false, low: 0, high: 100}
    playoff: {past_champions: 0, pairs: 1000, verdict_pairs: 1000}

  # The last stage tunes the local judgement, which helps on larger boards, and the few constants that interact with it.
  - options: {size: 15, playouts: 300, adjudicate: true}
    generations: 26
    optimizer: {population: 32, sigma: 1, step: 0.17, half_life: 25}
    genes:
      "*": {frozen: true}
      local_gain: {frozen: false}
      local_fade: {frozen: false}
      local_stake: {frozen: false}
      search_stake: {frozen: false}
      search_lean: {frozen: false}
      search_exploration: {frozen: false}
      search_tactic_odds: {frozen: false}
    yardsticks: {every: 100, pairs: 1}
    playoff: {finalists: 0, past_champions: 0, pairs: 10, verdict_pairs: 20}
