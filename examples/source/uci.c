/* The UCI protocol. A search runs to its limit, so there is no `stop` and no pondering. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

enum { USUAL_DEPTH = 4, USUAL_MOVES_TO_GO = 30 };

static const char START[] = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

static bool starts_with(const char *line, const char *word) { return !strncmp(line, word, strlen(word)); }

static long long number_after(const char *line, const char *word) {
    const char *found = strstr(line, word);
    return found ? atoll(found + strlen(word)) : 0;
}

static void play_named_move(Game *game, const char *wanted) {
    Move moves[MAX_MOVES];
    char name[6];
    for (int count = generate_moves(&game->board, moves); count-- > 0 && game->length < MAX_GAME;) {
        name_move(moves[count], name);
        if (strcmp(name, wanted)) continue;
        make_move(&game->board, moves[count]);
        game->hashes[game->length++] = hash_of(&game->board);
    }
}

static void set_position(Game *game, char *line) {
    char *fen = strstr(line, "fen "), *moves = strstr(line, "moves ");
    read_fen(&game->board, fen ? fen + strlen("fen ") : START);
    game->hashes[0] = hash_of(&game->board);
    game->length = 1;
    if (!moves) return;
    strtok(moves, " ");
    for (char *name; (name = strtok(NULL, " \r\n"));) play_named_move(game, name);
}

static Limits read_limits(const char *line, int side) {
    Limits limits = {number_after(line, "depth"), number_after(line, "nodes"), number_after(line, "movetime")};
    long long left = number_after(line, side == WHITE ? "wtime" : "btime"), to_go = number_after(line, "movestogo");
    long long increment = number_after(line, side == WHITE ? "winc" : "binc");
    if (left > 0) {
        long long share = left / (to_go ? to_go + 1 : USUAL_MOVES_TO_GO) + increment / 2;
        limits.milliseconds = 1 + (share < left / 2 ? share : left / 2);
    }
    if (!limits.depth && !limits.nodes && !limits.milliseconds) limits.depth = USUAL_DEPTH;
    return limits;
}

/* Counts the legal games of so many half-moves, to test the rules. */
static long long perft(const Board *board, int depth) {
    if (depth <= 0) return 1;
    Move moves[MAX_MOVES];
    long long total = 0;
    for (int count = generate_moves(board, moves); count-- > 0;) {
        Board after = *board;
        if (make_move(&after, moves[count])) total += perft(&after, depth - 1);
    }
    return total;
}

int main(void) {
    static Game game;
    static char line[8 * MAX_GAME];
    set_position(&game, line);
    while (fgets(line, sizeof line, stdin) && !starts_with(line, "quit")) {
        if (starts_with(line, "ucinewgame") || starts_with(line, "position")) set_position(&game, line);
        else if (starts_with(line, "uci")) puts("id name Yenilmez example\nid author Yenilmez\nuciok");
        else if (starts_with(line, "isready")) puts("readyok");
        else if (starts_with(line, "go")) think(&game, read_limits(line, game.board.side));
        else if (starts_with(line, "perft")) printf("%lld\n", perft(&game.board, number_after(line, "perft")));
        fflush(stdout);
    }
}
