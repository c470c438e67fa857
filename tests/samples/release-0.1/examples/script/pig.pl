#!/usr/bin/env perl
# The dice game Pig, over the JSON-lines protocol. On a turn a player rolls until it holds, and banks
# the turn's total, or until it rolls a 1, and loses it. The first to bank 100 wins.
use strict;
use warnings;
use JSON::PP;

my $GOAL = 100;

sub holds {
    my ($genes, $total, $own, $other) = @_;
    return 1 if $own + $total >= $GOAL;
    return 0 if $other >= $genes->{race_from};
    return $total >= $genes->{hold_at} + $genes->{catch_up} * ($other - $own);
}

sub play {
    my @players = @_;
    my @banked = (0, 0);
    for (my $seat = 0; $banked[1 - $seat] < $GOAL; $seat = 1 - $seat) {
        my $total = 0;
        while (1) {
            my $die = 1 + int rand 6;
            last if $die == 1;
            $total += $die;
            next unless holds($players[$seat], $total, $banked[$seat], $banked[1 - $seat]);
            $banked[$seat] += $total;
            last;
        }
    }
    return \@banked;
}

$| = 1;    # Each answer must leave at once.
while (my $line = <STDIN>) {
    my $game = decode_json($line);
    srand($game->{seed} >> 21);    # Perl keeps 32 bits of a seed.
    print encode_json({ seed => 0 + $game->{seed}, scores => play(@{ $game->{players} }) }), "\n";
}
