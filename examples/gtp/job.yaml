# This job tunes GNU Go (on Debian: apt install gnugo) through its command line. It starts with far too little reading.
# In the command, {name} stands for a gene's value, and {seed} for a number derived from the game's seed.
game: gtp
name: gnugo
options:
  command: >-
    gnugo --mode gtp --level 1 --chinese-rules --capture-all-dead --never-resign
    --depth {depth} --owl-node-limit {owl_nodes}
  startup: ["set_random_seed {seed}"]
  restart: true  # GNU Go keeps caches between games, so each game gets a fresh process.
  size: 9
budget: {games: 300}

genes:
  depth: {low: 0, high: 16, default: 0, kind: integer, meaning: how deep it reads captures}
  owl_nodes: {low: 0, high: 200, default: 0, kind: integer, meaning: positions that it reads for life and death}
