# The Mastermind champion for 4 pegs and 6 colours, from zero. Fitness is exact: all 1,296 secrets are broken.
game: mastermind
options: {pegs: 4, colours: 6}
seed: 1
tournament: {rounds: 1}
rewards: {win: 0, loss: -1}  # So fitness is minus the mean guesses. A loss takes more than options.guesses.
yardsticks: {players: [most-parts], every: 20}

stages:
  # First the genes that count in every position.
  - generations: 40
    optimizer: {population: 100, spread: 3, selection: tournament, crossover: blend, mutation: {rate: 0.2}}
    genes:
      "upto*": {frozen: true}
      "any_factor*": {frozen: true}
      "any_offset*": {frozen: true}

  # Then the bands. A band's genes are a group: crossover swaps whole bands, and a mutation changes one.
  # Many survivors keep several second guesses alive, until the smaller bands have learnt what follows each.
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

  # By then they have all become alike. Scattering the champion's children afresh finds what that missed.
  - <<: *bands
    optimizer: {<<: *ga, spread: 6, mutation: {count: 1, sigma: 3}}

  - <<: *bands
    optimizer: {<<: *ga, spread: 6, mutation: {count: 1, sigma: 3}}
