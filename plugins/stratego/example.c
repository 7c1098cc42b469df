/* A small plugin to start from. It hides its flag behind bombs, then attacks and advances at random.
 *
 *     cc -shared -fPIC -o example.so example.c
 */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "stratego_plugin.h"

static EColor own, enemy;
static SMove last;
static int shuttles; /* Moves in a row between the same two squares. */

void InitLibrary(char name[50]) {
    strcpy(name, "Example");
    srand((unsigned)time(NULL)); /* tickwright puts the game's seed in place of the time. */
}

void StartMatch(void) {}

void StartGame(const EColor color, EPiece boardInit[4][10]) {
    /* The Classic army by EPiece, less the three bombs and the flag that are placed first. */
    static const int counts[] = {3, 1, 8, 5, 4, 4, 4, 3, 2, 1, 1};
    int flag = 1 + rand() % 8;

    own = color;
    enemy = color == ECred ? ECblue : ECred;
    shuttles = 0;
    for (int square = 0; square < 40; square++) boardInit[square / 10][square % 10] = EPnone;
    boardInit[0][flag] = EPflag;
    boardInit[0][flag - 1] = boardInit[0][flag + 1] = boardInit[1][flag] = EPbomb;
    for (int piece = EPbomb; piece <= EPmarshal; piece++) {
        int lines = piece == EPbomb ? 3 : 4; /* A bomb in front could wall the army in. */
        for (int placed = 0; placed < counts[piece];) {
            int line = rand() % lines, col = rand() % 10;
            if (boardInit[line][col] != EPnone) continue;
            boardInit[line][col] = (EPiece)piece;
            placed++;
        }
    }
}

static int same(SPos a, SPos b) { return a.line == b.line && a.col == b.col; }

static int undoes_last(SMove move) { return same(move.start, last.end) && same(move.end, last.start); }

/* How much a one-square move appeals; 0 if it is illegal. */
static int appeal(const SGameState *state, SMove move) {
    SPos to = move.end;
    SBox mover = state->board[move.start.line][move.start.col];

    if (mover.content != own || mover.piece == EPbomb || mover.piece == EPflag) return 0;
    if (to.line < 0 || to.line > 9 || to.col < 0 || to.col > 9) return 0;
    if (shuttles >= 3 && undoes_last(move)) return 0; /* The two-square rule. */
    if (state->board[to.line][to.col].content == enemy) return 100;
    if (state->board[to.line][to.col].content != ECnone) return 0;
    return to.line > move.start.line ? 5 : 1;
}

SMove NextMove(const SGameState *const gameState) {
    static const SPos steps[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    SMove chosen = last;
    int total = 0;

    for (int index = 0; index < 400; index++) {
        SPos from = {index / 40, index / 4 % 10}, step = steps[index % 4];
        SMove move = {from, {from.line + step.line, from.col + step.col}};
        int weight = appeal(gameState, move);
        total += weight;
        if (weight > 0 && rand() % total < weight) chosen = move;
    }
    shuttles = undoes_last(chosen) ? shuttles + 1 : 1;
    return last = chosen;
}

/* A stronger plugin would remember the rank of an enemy that survives. */
void AttackResult(SPos armyPos, EPiece armyPiece, SPos enemyPos, EPiece enemyPiece) {
    (void)armyPos, (void)armyPiece, (void)enemyPos, (void)enemyPiece;
}

void Penalty(void) { shuttles = 0; }
void EndGame(void) {}
void EndMatch(void) {}
