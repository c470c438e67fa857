# Tunes GNU Go (Debian: apt install gnugo) through a template, from reading that is far too shallow.
# {name} stands for a gene's value, and {seed} for a number from the game's seed.
game: gtp
name: gnugo
options:
  command: >-
    gnugo --mode gtp --level 1 --chinese-rules --capture-all-dead --never-resign
    --depth {depth} --owl-node-limit {owl_nodes}
  startup: ["set_random_seed {seed}"]
  restart: true  # GNU Go keeps caches between games.
  size: 9
generations: 10
optimizer: {kind: twins, population: 20, step: 0.8}
tournament: {rounds: 1}
yardsticks: {every: 100, pairs: 2}
playoff: {finalists: 0, past_champions: 0, pairs: 20, verdict_pairs: 20}

genes:
  depth: {low: 0, high: 16, default: 0, step: 4, kind: integer, meaning: how deep it reads captures}
  owl_nodes: {low: 0, high: 200, default: 0, step: 20, kind: integer, meaning: positions that it reads for life and death}
