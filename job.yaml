game: script
options: {command: ./engine, seats: 1}
source: {files: [engine.c]}
genes: ['f.s@*']
