# The Go player `mentored`, weights/go-mentored.json: the champion, with priors learnt from professionals' games.
# They are the 596 title games that come with Scott Draves's Goban screensaver: apt install goban-original-games
# To learn from games of your own instead, add: --set learning.from=FOLDER
# To rebuild it: evolve run go-mentored --out runs/mentored && evolve export runs/mentored --output weights/go-mentored.json
game: go
start: ../weights/go.json
seed: 1
learning: {from: /usr/share/goban, rate: 0.2, share: 0.5}

# Games that only measure teach nothing, so there are few of them.
yardsticks: {players: [], every: 1000, pairs: 1, share: 0}

stages:
  # Each generation, two pupils learn from half of the records each, and are then averaged.
  # The records keep their own board size. These options are for the games that follow.
  - options: {size: 13, playouts: 100, adjudicate: true}
    generations: 3
    optimizer: {population: 2}
    tournament: {rounds: 1}
    playoff: {finalists: 0, past_champions: 0, pairs: 5, verdict_pairs: 10}
    genes:
      "*": {frozen: true}
      "prior_*": {frozen: false}

  # Games tune how the search uses the new prior.
  - options: {size: 13, playouts: 300, adjudicate: true}
    budget: {games: 400}
    learning: null
    playoff: {finalists: 0, past_champions: 0, pairs: 5, verdict_pairs: 10}
    genes:
      "*": {frozen: true}
      "rating_*": {frozen: false}
      search_exploration: {frozen: false}
