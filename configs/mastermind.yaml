# This job makes the Mastermind champion for 4 pegs and 6 colours, starting from zero.
# Fitness is exact, because every individual breaks all 1,296 secrets.
game: mastermind
options: {pegs: 4, colours: 6}
seed: 1
tournament: {rounds: 1}
# With these rewards, fitness is minus the mean number of guesses. A secret that needs over options.guesses is a loss.
rewards: {win: 0, loss: -1}
yardsticks: {players: [most-parts], every: 20}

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
  # With many elites, several second guesses survive until the smaller bands have learnt how to follow each one.
  - &bands
    generations: 300
    optimizer: &ga
      population: 800
      elites: 200
      selection: elites
      crossover: uniform
      mutation: {count: 1, sigma: 5}
    genes:
      "any_*": {frozen: true}
      "upto100000_*": {frozen: true}

  # By now the individuals are all alike. Restarting from a wide spread around the champion finds what they missed.
  - <<: *bands
    optimizer: {<<: *ga, spread: 6, mutation: {count: 1, sigma: 3}}

  - <<: *bands
    optimizer: {<<: *ga, spread: 6, mutation: {count: 1, sigma: 3}}
