# A contest bot's hand-set weights, tuned in games of three through the contest's referee.
game: referee
name: cycles
options: {command: [python3, -S, referee.py], bot: ./bot, seats: 3}
source: {files: [bot.c], build: [cc, -O1, -o, bot, bot.c]}
genes: {"W_*": {low: -20, high: 40}}
budget: {games: 3000}
