# The Mastermind champion for 4 pegs and 6 colours. Fitness is exact: the mean guesses over all 1,296 secrets.
game: mastermind
options: {pegs: 4, colours: 6}
seed: 1
tournament: {rounds: 1}
rewards: {win: 0, loss: -1}  # A loss is a secret that takes more than options.guesses, 10 by default.
yardsticks: {players: [most-parts], every: 50}

stages:
  # First the genes that count in every position.
  - generations: 40
    optimizer: {population: 100, spread: 3, selection: tournament, crossover: blend, mutation: {rate: 0.2}}
    genes:
      "upto*": {frozen: true}
      "any_factor*": {frozen: true}
      "any_offset*": {frozen: true}

  # Then the bands. A band's genes are a group: crossover swaps whole bands, and a mutation changes one.
  - generations: 300
    optimizer:
      population: 300
      elites: 60
      selection: elites
      crossover: uniform
      mutation: {count: 1, rate: 0.3, sigma: 1}
    genes:
      "any_*": {frozen: true}
      "upto100000_*": {frozen: true}
