# This job makes the Mastermind champion for 4 pegs and 7 colours. It starts from zero, and plays all 2,401 secrets.
game: mastermind
options: {pegs: 4, colours: 7}
seed: 1
tournament: {rounds: 1}
# With these rewards, fitness is minus the mean number of guesses. A secret that needs over options.guesses is a loss.
rewards: {win: 0, loss: -1}
yardsticks: {players: [entropy], every: 20}

stages:
  # The first stage tunes the genes that count in every position.
  - generations: 20
    optimizer: {population: 100, spread: 3, selection: tournament, crossover: blend, mutation: {rate: 0.2}}
    genes:
      "upto*": {frozen: true}
      "any_factor*": {frozen: true}
      "any_offset*": {frozen: true}

  # The second stage tunes the bands, each of which counts for a range of numbers of remaining codes.
  # A band's genes form a group, so crossover swaps whole bands, and a mutation changes one band.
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
