# The Go player `mentored`, weights/go-mentored.json: the champion, with priors learnt from professionals' games.
# They are the 596 title games that come with Scott Draves's Goban screensaver: apt install goban-original-games
# To learn from games of your own instead, add: --set learning.from=FOLDER
# To rebuild it: evolve run go-mentored --out runs/mentored && evolve export runs/mentored --output weights/go-mentored.json
game: go
start: ../weights/go.json
seed: 1
generations: 4

# Each generation, two children learn from half of the records each, and are then averaged.
learning: {from: /usr/share/goban, rate: 0.2, share: 0.5}
optimizer: {population: 2, selection: {share: 1}}
genes:
  "*": {frozen: true}
  "prior_*": {frozen: false}

# The records keep their own board size. These options are for the children's games.
options: {size: 13, playouts: 100, adjudicate: true}
tournament: {rounds: 1}
yardsticks: {players: [], every: 1000, pairs: 1, share: 0}
playoff: {finalists: 0, past_champions: 0, pairs: 5, verdict_pairs: 10}
