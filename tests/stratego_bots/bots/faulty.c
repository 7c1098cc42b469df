/* The example plugin, with whatever a test defines as ON_LOAD, ON_SETUP, ON_MOVE, ON_FIGHT or
 * ON_END run after the example's own code. Each call is printed. */
#define StartMatch ExampleStartMatch
#define StartGame ExampleStartGame
#define NextMove ExampleNextMove
#define AttackResult ExampleAttackResult
#define Penalty ExamplePenalty
#define EndGame ExampleEndGame
#define EndMatch ExampleEndMatch
#include "example.c"
#undef StartMatch
#undef StartGame
#undef NextMove
#undef AttackResult
#undef Penalty
#undef EndGame
#undef EndMatch

#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static int games, moves;

__attribute__((constructor)) static void load(void) { ON_LOAD; }

void StartMatch(void) { puts("StartMatch"); }

void StartGame(const EColor color, EPiece setup[4][10]) {
    printf("StartGame %d\n", color);
    assert(++games == 1);
    for (int square = 0; square < 40; square++) assert(setup[square / 10][square % 10] == EPnone);
    ExampleStartGame(color, setup);
    ON_SETUP;
}

SMove NextMove(const SGameState *const state) {
    SMove move = ExampleNextMove(state);
    puts("NextMove");
    moves++;
    ON_MOVE;
    return move;
}

void AttackResult(SPos ours, EPiece our_piece, SPos theirs, EPiece their_piece) {
    printf("AttackResult %d %d %d %d %d %d\n", ours.line, ours.col, our_piece, theirs.line, theirs.col, their_piece);
    ON_FIGHT;
}

#ifndef NO_PENALTY
void Penalty(void) { puts("Penalty"); }
#endif

void EndGame(void) { puts("EndGame"); ON_END; }
void EndMatch(void) { puts("EndMatch"); }
