# This job trains a game that is written in Perl. The command starts in this folder, and keeps running between games.
game: script
name: pig
options: {command: [perl, pig.pl], seats: 2}
budget: {games: 25000}

genes:
  hold_at: {low: 2, high: 60, default: 6, kind: integer, meaning: the turn's total at which to hold in a level game}
  catch_up: {low: -1, high: 1, default: 0, meaning: what each point behind adds to that}
  race_from: {low: 0, high: 100, default: 100, kind: integer, meaning: the opponent's score from which never to hold}
