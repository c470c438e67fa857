# This job trains Go's static player and playout policy from zero, in about half an hour on two cores.
# It has no stages for the search yet, so its result, weights/go-base.json, is not the shipped champion.
# To rebuild it: evolve run go --out runs/go && evolve export runs/go --output weights/go-base.json
game: go

stages:
  # The static player comes first, since its weights give the search its priors. Small boards are far quicker, and
  # most of what they teach carries over. A few hundred features learn faster without the 1,107 patterns.
  - options: {size: 9}
    budget: {games: 80000}
    genes:
      "pattern_*": {frozen: true}
  - options: {size: 9}
    budget: {games: 300000}
  - options: {size: 13}
    budget: {games: 150000}
  - options: {size: 19}
    budget: {games: 150000}

  # Playout policies finish the static player's games against each other, with the rules for life and death on.
  - options: {size: 9, policy_games: 16}
    budget: {games: 3000000}
    genes:
      "fight_*": {value: 1}
  - options: {size: 13, policy_games: 16}
    budget: {games: 4000000}

  # The static player's 1,305 weights settle, with large generations and a low rate that average away their noise.
  - options: {size: 19}
    generations: 90
    optimizer: {kind: twins, population: 1024, sigma: 1, step: 0.25, half_life: 60}
    tournament: {rounds: 1}
    yardsticks: {players: [], every: 30, pairs: 50}
    playoff: {finalists: 0, past_champions: 0, pairs: 100}
