# The Mastermind champion for 5 pegs and 8 colours, which also plays every board without a champion of its own.
# Its 32,768 secrets take seconds for each individual, and a sample of them is too noisy for gains this small.
# So it learns on smaller boards, with only the genes that count in every position.
game: mastermind
seed: 1
optimizer: {selection: truncation, crossover: blend, mutation: {sigma: 0.5, rate: 0.3}}
tournament: {rounds: 1}
rewards: {win: 0, loss: -1}
yardsticks: {players: [entropy], every: 10}
playoff: {finalists: 1, past_champions: 0}

genes:
  "upto*": {frozen: true}
  "any_factor*": {frozen: true}
  "any_offset*": {frozen: true}

stages:
  - options: {pegs: 5, colours: 5}
    generations: 25
    optimizer: {population: 60, spread: 3}

  - options: {pegs: 5, colours: 6}
    generations: 10
    optimizer: {population: 24, spread: 0.5}

  - options: {pegs: 5, colours: 8, sample: all}
    generations: 2
    optimizer: {population: 6, spread: 0.5}
