# The Go champion, weights/go.json, from zero and by self-play alone. It takes under four hours on two cores.
# To rebuild it: evolve run go --out runs/go && evolve export runs/go --output weights/go.json
# The weights `static` and `search` are that run's stage-6.json and stage-7.json.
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

  # Small searches play each other to find the search's constants, which the teacher of the next stage needs.
  - options: {size: 13, playouts: 150, adjudicate: true}
    budget: {games: 2000}
    yardsticks: {players: []}
    genes:
      "*": {frozen: true}
      "search_*": {frozen: false}
      "local_*": {frozen: false}
      search_reuse: {value: 1}

  # Expert iteration: the searches' visit counts teach the prior's tables. The same games go on tuning the constants
  # that the prior doesn't depend on.
  - options: {size: 13, playouts: 200, adjudicate: true}
    budget: {games: 1500}
    learning: {from: self_play, window: 3}
    yardsticks: {players: [], share: 0}
    playoff: {finalists: 0, past_champions: 0, pairs: 10, verdict_pairs: 10}
    genes:
      "*": {frozen: true}
      "prior_*": {frozen: false}
      "prior_forecast_*": {frozen: true}  # The critic has no forecasts yet.
      "search_*_contrast": {frozen: false}
      "search_*_odds": {frozen: false}
      "search_lean*": {frozen: false}
      search_even_visits: {frozen: false}
      search_exploration: {frozen: false}
      search_prior_range: {frozen: false}
      search_stake: {frozen: false}
      local_stake: {frozen: false}

  # The prior plays itself, without a search. These quick games teach the critic, and the prior by actor-critic.
  - options: {size: 13, prior_games: true}
    generations: 50
    learning: {from: self_play, rate: 0.2}
    optimizer: {population: 2}
    tournament: {rounds: 400}
    yardsticks: {players: [], every: 10, pairs: 100, share: 0}
    playoff: {finalists: 0, past_champions: 0, pairs: 50, verdict_pairs: 200}

  # Expert iteration again, now that the critic has made the search a far better teacher.
  - options: {size: 13, playouts: 300, adjudicate: true}
    budget: {games: 1500}
    learning: {from: self_play, rate: 0.15, window: 2}
    yardsticks: {players: [], share: 0}
    playoff: {finalists: 0, past_champions: 0, pairs: 10, verdict_pairs: 20}
    genes:
      "*": {frozen: true}
      "prior_*": {frozen: false}
      "forecast_*": {frozen: false}
      "search_*_odds": {frozen: false}
      "search_lean*": {frozen: false}
      search_even_visits: {frozen: false}
      search_exploration: {frozen: false}
      search_margin_share: {frozen: false}
      search_stake: {frozen: false}
      local_gain: {frozen: false}
      local_stake: {frozen: false}

  # The critic and the prior get to know the full board.
  - options: {size: 19, prior_games: true}
    generations: 40
    learning: {from: self_play, rate: 0.15}
    optimizer: {population: 2}
    tournament: {rounds: 160}
    yardsticks: {players: [], every: 20, pairs: 50, share: 0}
    playoff: {finalists: 0, past_champions: 0, pairs: 50, verdict_pairs: 100}

  # Learning has changed the prior, so games tune how the search uses it, under the contest's rules.
  - options: {size: 13, playouts: 500, rules: contest, adjudicate: true}
    budget: {games: 900}
    yardsticks: {players: [], share: 0}
    playoff: {finalists: 0, past_champions: 0, pairs: 5, verdict_pairs: 10}
    genes:
      "*": {frozen: true}
      "rating_*": {frozen: false}
      forecast_weight: {frozen: false}
      search_exploration: {frozen: false}
      search_rave_trust: {frozen: false}

  # Small searches switch the progressive bias off, and games can't tell a weak bias from none. Deep searches need it,
  # so these ranges keep it on, and gentle, while deeper games tune it together with RAVE.
  - options: {size: 13, playouts: 1500, adjudicate: true}
    budget: {games: 440}
    yardsticks: {players: [], share: 0}
    playoff: {finalists: 0, past_champions: 0, pairs: 1, verdict_pairs: 2}
    genes:
      "*": {frozen: true}
      search_lean: {frozen: false, low: -200, high: 0, step: 50}
      search_lean_visits: {frozen: false, low: 0, high: 400, step: 100}
      search_prior_range: {frozen: false, low: 350, high: 600, step: 70}
      search_stake: {frozen: false, low: 0, high: 200}
      local_stake: {frozen: false, low: -100, high: 100, step: 50}
      search_even_visits: {frozen: false, low: 200, high: 400, step: 70}
      search_rave_trust: {frozen: false, low: -300, high: 0, step: 100}
      search_margin_share: {frozen: false, step: 70}
      local_fade: {frozen: false, step: 50}
