# The Mastermind champion for 4 pegs and 7 colours, from zero, on all 2,401 secrets.
game: mastermind
options: {pegs: 4, colours: 7}
seed: 1
tournament: {rounds: 1}
rewards: {win: 0, loss: -1}  # So fitness is minus the mean guesses. A loss takes more than options.guesses.
yardsticks: {players: [entropy], every: 20}

stages:
  # First the genes that count in every position.
  - generations: 20
    optimizer: {population: 100, spread: 3, selection: tournament, crossover: blend, mutation: {rate: 0.2}}
    genes:
      "upto*": {frozen: true}
      "any_factor*": {frozen: true}
      "any_offset*": {frozen: true}

  # Then the bands. A band's genes are a group: crossover swaps whole bands, and a mutation changes one.
  - generations: 60
    optimizer:
      population: 400
      elites: 100
      selection: elites
      crossover: uniform
      mutation: {count: 1, sigma: 3}
    genes:
      "any_*": {frozen: true}
      "upto100000_*": {frozen: true}
