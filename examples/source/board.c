/* The rules. A move is made on a copy of the board, so nothing is ever unmade. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine.h"

enum { NORTH = -16, SOUTH = 16, A8 = 0x00, E8 = 0x04, H8 = 0x07, A1 = 0x70, E1 = 0x74, H1 = 0x77 };

static const char LETTERS[] = "PNBRQKpnbrqk";
static const int FORWARD[2] = {NORTH, SOUTH};
static const int STEPS[6][9] = { /* Each list ends with 0. */
    [KNIGHT] = {-33, -31, -18, -14, 14, 18, 31, 33},
    [BISHOP] = {-17, -15, 15, 17},
    [ROOK] = {-16, -1, 1, 16},
    [QUEEN] = {-17, -16, -15, -1, 1, 15, 16, 17},
    [KING] = {-17, -16, -15, -1, 1, 15, 16, 17},
};

static bool slides(int piece) { return piece != KNIGHT && piece != KING; }

static bool holds(const Board *board, int square, int piece, int colour) {
    return !OFF_BOARD(square) && board->piece[square] == piece && board->colour[square] == colour;
}

static void put(Board *board, int square, int piece, int colour) {
    board->piece[square] = piece;
    board->colour[square] = colour;
    if (piece == KING) board->king[colour] = square;
}

void read_fen(Board *board, const char *fen) {
    char placement[90] = "", side = 'w', castling[5] = "", en_passant[3] = "-";
    memset(board, 0, sizeof *board);
    memset(board->piece, NO_PIECE, sizeof board->piece);
    sscanf(fen, "%89s %c %4s %2s %d", placement, &side, castling, en_passant, &board->halfmove_clock);
    int square = A8;
    for (const char *letter = placement; *letter && square <= H1; letter++) {
        const char *known = strchr(LETTERS, *letter);
        if (known) put(board, square++, (known - LETTERS) % 6, (known - LETTERS) / 6);
        else if (*letter >= '1' && *letter <= '8') square += *letter - '0';
        else square += 8;
    }
    board->side = side == 'b' ? BLACK : WHITE;
    for (int right = 0; right < 4; right++)
        if (strchr(castling, "KQkq"[right])) board->castling |= 1 << right;
    board->en_passant = en_passant[0] == '-' ? NO_SQUARE : ('8' - en_passant[1]) * 16 + en_passant[0] - 'a';
}

static bool is_attacked(const Board *board, int square, int by) {
    int behind = square - FORWARD[by];
    if (holds(board, behind - 1, PAWN, by) || holds(board, behind + 1, PAWN, by)) return true;
    for (int piece = KNIGHT; piece <= KING; piece++)
        for (const int *step = STEPS[piece]; *step; step++) {
            int from = square + *step;
            while (slides(piece) && !OFF_BOARD(from) && board->piece[from] == NO_PIECE) from += *step;
            if (holds(board, from, piece, by)) return true;
        }
    return false;
}

bool in_check(const Board *board, int side) { return is_attacked(board, board->king[side], !side); }

static Move *add_pawn_move(Move *next, int from, int to) {
    if (ROW_OF(to) % 7) *next++ = (Move){from, to, NO_PIECE};
    else
        for (int piece = QUEEN; piece >= KNIGHT; piece--) *next++ = (Move){from, to, piece};
    return next;
}

static Move *add_pawn_moves(const Board *board, Move *next, int from) {
    int side = board->side, ahead = from + FORWARD[side], home_row = side == WHITE ? 6 : 1;
    if (board->piece[ahead] == NO_PIECE) {
        next = add_pawn_move(next, from, ahead);
        if (ROW_OF(from) == home_row && board->piece[ahead + FORWARD[side]] == NO_PIECE)
            next = add_pawn_move(next, from, ahead + FORWARD[side]);
    }
    for (int to = ahead - 1; to <= ahead + 1; to += 2)
        if (!OFF_BOARD(to) && (to == board->en_passant || (board->piece[to] != NO_PIECE && board->colour[to] != side)))
            next = add_pawn_move(next, from, to);
    return next;
}

static Move *add_piece_moves(const Board *board, Move *next, int from) {
    int piece = board->piece[from];
    for (const int *step = STEPS[piece]; *step; step++)
        for (int to = from + *step; !OFF_BOARD(to); to += *step) {
            bool is_empty = board->piece[to] == NO_PIECE;
            if (is_empty || board->colour[to] != board->side) *next++ = (Move){from, to, NO_PIECE};
            if (!is_empty || !slides(piece)) break;
        }
    return next;
}

static Move *add_castling(const Board *board, Move *next) {
    int side = board->side, king = board->king[side];
    for (int is_long = 0; is_long < 2; is_long++) {
        int step = is_long ? -1 : 1;
        bool is_open = board->castling >> (2 * side + is_long) & 1;
        for (int gap = 1; is_open && gap <= 2 + is_long; gap++) is_open = board->piece[king + gap * step] == NO_PIECE;
        if (is_open && !in_check(board, side) && !is_attacked(board, king + step, !side))
            *next++ = (Move){king, king + 2 * step, NO_PIECE};
    }
    return next;
}

/* Lists the pseudo-legal moves, which may leave the king in check, and returns their number. */
int generate_moves(const Board *board, Move *moves) {
    Move *next = add_castling(board, moves);
    FOR_EACH_SQUARE(from) {
        if (board->piece[from] == NO_PIECE || board->colour[from] != board->side) continue;
        next = board->piece[from] == PAWN ? add_pawn_moves(board, next, from) : add_piece_moves(board, next, from);
    }
    return next - moves;
}

static int rights_lost_at(int square) {
    return (square == H1 || square == E1) | (square == A1 || square == E1) << 1 | (square == H8 || square == E8) << 2 |
           (square == A8 || square == E8) << 3;
}

/* Returns whether the move was legal. */
bool make_move(Board *board, Move move) {
    int side = board->side, piece = board->piece[move.from], distance = abs(move.to - move.from);
    bool is_irreversible = piece == PAWN || board->piece[move.to] != NO_PIECE;
    if (piece == PAWN && move.to == board->en_passant) put(board, move.to - FORWARD[side], NO_PIECE, 0);
    if (piece == KING && distance == 2) {
        put(board, move.to > move.from ? move.from + 3 : move.from - 4, NO_PIECE, 0);
        put(board, (move.from + move.to) / 2, ROOK, side);
    }
    put(board, move.from, NO_PIECE, 0);
    put(board, move.to, move.promotion == NO_PIECE ? piece : move.promotion, side);
    board->castling &= ~(rights_lost_at(move.from) | rights_lost_at(move.to));
    board->en_passant = piece == PAWN && distance == 32 ? move.from + FORWARD[side] : NO_SQUARE;
    board->halfmove_clock = is_irreversible ? 0 : board->halfmove_clock + 1;
    board->side = !side;
    return !in_check(board, side);
}

/* FNV-1a. */
uint64_t hash_of(const Board *board) {
    uint64_t hash = 0xcbf29ce484222325 + board->side + 2 * board->castling + 32 * board->en_passant;
    FOR_EACH_SQUARE(square) hash = (hash ^ (2 * board->piece[square] + board->colour[square])) * 0x100000001b3;
    return hash;
}

void name_move(Move move, char name[6]) {
    name[0] = 'a' + FILE_OF(move.from);
    name[1] = '8' - ROW_OF(move.from);
    name[2] = 'a' + FILE_OF(move.to);
    name[3] = '8' - ROW_OF(move.to);
    name[4] = move.promotion == NO_PIECE ? '\0' : LETTERS[6 + move.promotion];
    name[5] = '\0';
}
