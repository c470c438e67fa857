# This job makes the Mastermind champion for 5 pegs and 8 colours, which also plays any board that has no champion.
# Playing all 32,768 secrets takes seconds for each individual, and a sample is too noisy to show such small gains.
# So it learns on smaller boards, and tunes only a few genes that count in every position.
game: mastermind
seed: 1
optimizer: {selection: truncation, crossover: blend, mutation: {sigma: 0.5, rate: 0.3}}
tournament: {rounds: 1}
rewards: {win: 0, loss: -1}
yardsticks: {players: [entropy], every: 10}
playoff: {finalists: 1, past_champions: 0}

# The cost curve's upper knots stay frozen. On a small board, they would be fitted to the first two guesses alone.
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
