/* Iterative deepening of an alpha-beta search, with a quiescence search of the captures. */

#include <stdio.h>
#include <time.h>

#include "engine.h"

enum { CAPTURE_PLIES = 2 }; /* Of the quiescence search. After these it tries only recaptures. */

typedef struct {
    Game *game;
    Limits limits;
    long long began, nodes;
    bool may_stop, has_stopped;
    Move best;          /* At the root. */
    Move line[MAX_PLY]; /* The moves that led to this node. */
} Search;

static long long milliseconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return now.tv_sec * 1000LL + now.tv_nsec / 1000000;
}

static bool must_stop(Search *search) {
    Limits limits = search->limits;
    bool is_timed = limits.milliseconds && search->nodes % 256 == 0;
    bool is_late = is_timed && milliseconds() - search->began >= limits.milliseconds;
    return search->has_stopped |= search->may_stop && (is_late || (limits.nodes && search->nodes >= limits.nodes));
}

/* Most valuable victim, least valuable attacker. A quiet move gets 0. */
static int urgency(const Board *board, Move move) {
    int victim = board->piece[move.to];
    return (victim == NO_PIECE ? 0 : 8 * (victim + 1) - board->piece[move.from]) + 32 * (move.promotion == QUEEN);
}

static Move take_most_urgent(const Board *board, Move *moves, int count) {
    int first = 0;
    for (int other = 1; other < count; other++)
        if (urgency(board, moves[other]) > urgency(board, moves[first])) first = other;
    Move move = moves[first];
    moves[first] = moves[count - 1];
    return move;
}

/* Notes the position in the game's history, and returns whether it has come before. */
static bool repeats(Game *game, const Board *board, int ply) {
    int now = game->length - 1 + ply;
    game->hashes[now] = hash_of(board);
    for (int back = 2; back <= board->halfmove_clock && back <= now; back += 2)
        if (game->hashes[now - back] == game->hashes[now]) return true;
    return false;
}

static int alpha_beta(Search *search, const Board *board, int depth, int ply, int alpha, int beta) {
    search->nodes++;
    if (must_stop(search)) return 0;
    if (ply && depth >= 0 && (repeats(search->game, board, ply) || board->halfmove_clock > 100)) return 0;
    if (ply == MAX_PLY) return evaluate(board);

    bool is_checked = in_check(board, board->side), is_quiescence = depth <= 0 && !is_checked;
    int best = is_quiescence ? evaluate(board) : -MATE + ply, legal = 0;
    if (is_quiescence && best >= beta) return best;

    Move moves[MAX_MOVES];
    for (int count = generate_moves(board, moves); count > 0 && (!legal || best < beta); count--) {
        Move move = take_most_urgent(board, moves, count);
        if (is_quiescence && !urgency(board, move)) break;
        if (is_quiescence && depth <= -CAPTURE_PLIES && move.to != search->line[ply - 1].to) continue;
        Board after = *board;
        if (!make_move(&after, move)) continue;
        search->line[ply] = move;
        legal++;
        int score = -alpha_beta(search, &after, depth - 1, ply + 1, -beta, best > alpha ? -best : -alpha);
        if (score > best) {
            best = score;
            if (!ply) search->best = move;
        }
    }
    return legal || is_quiescence || is_checked ? best : 0;
}

/* Prints each finished depth, and then the move. */
void think(Game *game, Limits limits) {
    Search search = {.game = game, .limits = limits, .began = milliseconds()};
    char name[6] = "0000";
    for (int depth = 1; depth < MAX_PLY && (!limits.depth || depth <= limits.depth); depth++) {
        int score = alpha_beta(&search, &game->board, depth, 0, -MATE - 1, MATE + 1);
        if (search.has_stopped || search.best.from == search.best.to) break;
        search.may_stop = true;
        name_move(search.best, name);
        int plies_to_mate = MATE - (score > 0 ? score : -score), moves_to_mate = (plies_to_mate + 1) / 2;
        if (plies_to_mate > MAX_PLY) printf("info depth %d score cp %d", depth, score);
        else printf("info depth %d score mate %d", depth, score > 0 ? moves_to_mate : -moves_to_mate);
        printf(" nodes %lld pv %s\n", search.nodes, name);
    }
    printf("bestmove %s\n", name);
}
