/* The interface of a Stratego plugin: a shared object that exports the eight functions below.
 *
 *     cc -shared -fPIC -o mine.so mine.c
 *     tickwright stratego match plugin:mine.so heuristic --rules course
 *
 * Whatever its colour, a plugin sees itself on lines 0 to 3, with line 0 at the back, and advances
 * towards line 9. docs/stratego-bots.md has the rest.
 */
#ifndef TICKWRIGHT_STRATEGO_PLUGIN_H
#define TICKWRIGHT_STRATEGO_PLUGIN_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { ECnone, EClake, ECred, ECblue } EColor;

/* From the spy (1) to the marshal (10), the higher value is the stronger. */
typedef enum {
    EPbomb, EPspy, EPscout, EPminer, EPsergeant, EPlieutenant, EPcaptain,
    EPmajor, EPcolonel, EPgeneral, EPmarshal, EPflag, EPnone
} EPiece;

typedef struct {
    EColor content;
    EPiece piece; /* EPnone unless it is the plugin's own, even after a fight. */
} SBox;

typedef struct {
    SBox board[10][10];       /* By line, then column. */
    unsigned int redOut[11];  /* How many Red has lost, by EPiece. The flag has no slot. */
    unsigned int blueOut[11];
} SGameState;

typedef struct { int line, col; } SPos;
typedef struct { SPos start, end; } SMove;

/* Called once, first. Write the plugin's name. */
void InitLibrary(char name[50]);

void StartMatch(void);

/* Write the setup. Every square starts as EPnone. */
void StartGame(const EColor color, EPiece boardInit[4][10]);

/* The opponent's move is not reported: compare boards. The state is valid only during the call. */
SMove NextMove(const SGameState *const gameState);

/* Both plugins hear of each fight, whoever attacked, with the squares from before the move. */
void AttackResult(SPos armyPos, EPiece armyPiece, SPos enemyPos, EPiece enemyPiece);

/* The last move was illegal, and was not played. */
void Penalty(void);

void EndGame(void);
void EndMatch(void);

#ifdef __cplusplus
}
#endif

#endif
