# This job makes a codebreaker for 4 pegs and 6 colours that never needs a sixth guess.
# A secret that does need one counts as a loss, with a heavy penalty.
game: mastermind
options: {pegs: 4, colours: 6, guesses: 5}
seed: 1
tournament: {rounds: 1}
rewards: {win: 0, loss: -10}  # A loss costs as much as ten more guesses.
yardsticks: {players: [knuth], every: 20}

stages:
  # The first stage tunes the genes that count in every position.
  - generations: 40
    optimizer: {population: 100, spread: 3, selection: tournament, crossover: blend, mutation: {rate: 0.2}}
    genes:
      "upto*": {frozen: true}
      "any_factor*": {frozen: true}
      "any_offset*": {frozen: true}

  # The second stage tunes the bands, each of which counts for a range of numbers of remaining codes.
  # A band's genes form a group, so crossover swaps whole bands, and a mutation changes one band.
  - generations: 150
    optimizer:
      population: 400
      elites: 100
      selection: elites
      crossover: uniform
      mutation: {count: 1, sigma: 3}
    genes:
      "any_*": {frozen: true}
      "upto100000_*": {frozen: true}
