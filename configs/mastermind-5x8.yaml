# The Mastermind champion for 5 pegs and 8 colours, which also plays every board without a champion of its own.
# Its 32,768 secrets take seconds for each individual, and a sample of them is too noisy for gains this small.
# So it learns on smaller boards, with only a few genes that count in every position.
game: mastermind
seed: 1
optimizer: {selection: truncation, crossover: blend, mutation: {sigma: 0.5, rate: 0.3}}
tournament: {rounds: 1}
rewards: {win: 0, loss: -1}
yardsticks: {players: [entropy], every: 10}
playoff: {finalists: 1, past_champions: 0}

# The curve's upper knots would only be fitted to a small board's first two guesses.
genes:
  "*": {frozen: true}
  any_log: {frozen: false}
  any_part: {frozen: false}
  any_could_win: {frozen: false}
  "any_curve_?": {frozen: false}

stages:
  - options: {pegs: 4, colours: 8}
    generations: 12
    optimizer: {population: 40, spread: 3}

  - options: {pegs: 5, colours: 6}
    generations: 6
    optimizer: {population: 16, spread: 1}

  - options: {pegs: 5, colours: 8, sample: all}
    generations: 2
    optimizer: {population: 6, spread: 1}
