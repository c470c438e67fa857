/* A small chess engine that speaks UCI. It knows nothing of the tuner: its weights are plain arrays in eval.c. */

#include <stdbool.h>
#include <stdint.h>

enum { WHITE, BLACK };
enum { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_PIECE };
enum { NO_SQUARE = -1, MAX_MOVES = 256, MAX_PLY = 64, MAX_GAME = 12000, MATE = 30000 };

/* Squares are 0x88 indices, with a8 at 0 and h1 at 0x77. An index with a bit of 0x88 set is off the board. */
#define OFF_BOARD(square) ((square) & 0x88)
#define FILE_OF(square) ((square) & 7)
#define ROW_OF(square) ((square) >> 4)
#define FOR_EACH_SQUARE(square) for (int square = 0; square < 128; square = (square + 9) & ~8)

typedef struct {
    int8_t piece[128], colour[128];
    int side, king[2];
    int castling; /* A bit for each of K, Q, k and q. */
    int en_passant;
    int halfmove_clock;
} Board;

typedef struct {
    int8_t from, to, promotion;
} Move;

typedef struct {
    Board board;
    uint64_t hashes[MAX_GAME + MAX_PLY]; /* Of each position so far, to find repetitions. */
    int length;
} Game;

typedef struct {
    long long depth, nodes, milliseconds; /* 0 for no limit. */
} Limits;

/* board.c */
void read_fen(Board *board, const char *fen);
bool in_check(const Board *board, int side);
int generate_moves(const Board *board, Move *moves);
bool make_move(Board *board, Move move);
uint64_t hash_of(const Board *board);
void name_move(Move move, char name[6]);

/* eval.c */
int evaluate(const Board *board);

/* search.c */
void think(Game *game, Limits limits);
