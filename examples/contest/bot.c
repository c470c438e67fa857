/* A bot for the light cycles of referee.py. It rates each step by a weighted sum, with weights set by hand. */

#include <stdio.h>
#include <stdlib.h>

#define SIZE 12
#define CELLS (SIZE * SIZE)

const int W_ROOM = 10;     /* For each cell that it can still reach. */
const int W_TERRITORY = 2; /* For each that it can reach before any rival. */
const int W_WALLS = 5;     /* For each wall beside the step. */
const int W_CENTRE = 5;    /* For each step from the centre, subtracted. */
const int W_DISTANCE = 5;  /* For each step from the nearest rival. */

static const int STEPS[] = {-SIZE, 1, SIZE, -1};
static char board[CELLS + 1];

/* Fill in the steps from the nearest of some cells to every other, or CELLS where there is no way. */
static void flood(int *queue, int count, int *steps) {
    for (int at = 0; at < CELLS; at++) steps[at] = CELLS;
    for (int i = 0; i < count; i++) steps[queue[i]] = 0;
    for (int i = 0; i < count; i++)
        for (int way = 0; way < 4; way++) {
            int to = queue[i] + STEPS[way];
            if (board[to] == '.' && steps[to] == CELLS) steps[queue[count++] = to] = steps[queue[i]] + 1;
        }
}

static int rate(int to, const int *theirs) {
    int queue[CELLS] = {to}, ours[CELLS];
    int value = W_DISTANCE * (theirs[to] < SIZE ? theirs[to] : SIZE);
    value -= W_CENTRE * (abs(2 * (to / SIZE) - SIZE + 1) + abs(2 * (to % SIZE) - SIZE + 1)) / 2;
    flood(queue, 1, ours);
    for (int at = 0; at < CELLS; at++) value += W_ROOM * (ours[at] < CELLS) + W_TERRITORY * (ours[at] < theirs[at]);
    for (int way = 0; way < 4; way++) value += W_WALLS * (board[to + STEPS[way]] != '.');
    return value;
}

int main(void) {
    char seat;
    while (scanf(" %c %144s", &seat, board) == 2) {
        int rivals[CELLS], theirs[CELLS], count = 0, head = 0, best = -1, best_value = 0;
        for (int at = 0; at < CELLS; at++)
            if (board[at] == seat) head = at;
            else if (board[at] >= '0') rivals[count++] = at;
        flood(rivals, count, theirs);
        for (int way = 0; way < 4; way++) {
            if (board[head + STEPS[way]] != '.') continue;
            int value = rate(head + STEPS[way], theirs);
            if (best < 0 || value > best_value) best = way, best_value = value;
        }
        printf("%c\n", "NESW"[best < 0 ? 0 : best]);
        fflush(stdout);
    }
}
