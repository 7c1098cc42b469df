//! A plain array referee, written straight from the rules: the tests' oracle, and the benchmarks'
//! baseline. A square is a number, and a piece is a side and a rank's number.

pub type Board = [Option<(usize, usize)>; 100];
pub type Step = (usize, usize);

const BOMB: usize = 0;
const SPY: usize = 1;
const SCOUT: usize = 2;
const MINER: usize = 3;
const MARSHAL: usize = 10;
const FLAG: usize = 11;
const WAYS: [(i32, i32); 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];

pub struct Plain {
    pub board: Board,
    side: usize,
    two_squares: Option<usize>,
    chasing: bool,
    /// Each side's moves.
    history: [Vec<Step>; 2],
    /// The boards of each side's chase.
    chases: [Vec<Board>; 2],
    flag_taken: bool,
}

fn next(square: usize, (rows, columns): (i32, i32)) -> Option<usize> {
    let (row, column) = (square as i32 / 10 + rows, square as i32 % 10 + columns);
    let is_lake = matches!((row, column), (4 | 5, 2 | 3 | 6 | 7));
    ((0..10).contains(&row) && (0..10).contains(&column) && !is_lake)
        .then(|| (row * 10 + column) as usize)
}

fn beside(square: usize) -> impl Iterator<Item = usize> {
    WAYS.into_iter().filter_map(move |way| next(square, way))
}

/// Each border that a move crosses, as the two squares that share it.
fn borders((from, to): Step) -> impl Iterator<Item = Step> {
    let stride = if from / 10 == to / 10 { 1 } else { 10 };
    (from.min(to)..from.max(to)).step_by(stride).map(move |square| (square, square + stride))
}

fn can_move(rank: usize) -> bool {
    rank != BOMB && rank != FLAG
}

impl Plain {
    pub fn new(board: Board, two_squares: Option<u8>, chasing: bool) -> Self {
        let (history, chases) = Default::default();
        let two_squares = two_squares.map(usize::from);
        Self { board, side: 0, two_squares, chasing, history, chases, flag_taken: false }
    }

    pub fn legal_moves(&self, moves: &mut Vec<Step>) {
        moves.clear();
        for from in 0..100 {
            let Some((side, rank)) = self.board[from] else { continue };
            if side != self.side || !can_move(rank) {
                continue;
            }
            for way in WAYS {
                let mut square = from;
                while let Some(to) = next(square, way) {
                    let is_friend = self.board[to].is_some_and(|(owner, _)| owner == side);
                    if !is_friend && !self.shuttles((from, to)) && !self.repeats_chase((from, to)) {
                        moves.push((from, to));
                    }
                    if rank != SCOUT || self.board[to].is_some() {
                        break;
                    }
                    square = to;
                }
            }
        }
    }

    fn shuttles(&self, step: Step) -> bool {
        let history = &self.history[self.side];
        let Some(first) = self.two_squares.and_then(|limit| history.len().checked_sub(limit))
        else {
            return false;
        };
        let previous = &history[first..];
        previous[previous.len() - 1].1 == step.0
            && previous.windows(2).all(|pair| pair[0].1 == pair[1].0)
            && borders(step).any(|border| {
                previous.iter().all(|&earlier| borders(earlier).any(|crossed| crossed == border))
            })
    }

    fn threatens(&self, square: usize) -> bool {
        beside(square).any(|near| self.board[near].is_some_and(|(side, _)| side != self.side))
    }

    fn repeats_chase(&self, (from, to): Step) -> bool {
        let chase = &self.chases[self.side];
        if chase.is_empty() || self.board[to].is_some() || !self.threatens(to) {
            return false;
        }
        let mut board = self.board;
        board.swap(from, to);
        self.history[self.side].last() != Some(&(to, from)) && chase.contains(&board)
    }

    pub fn play(&mut self, (from, to): Step) {
        let (own, other) = (self.side, 1 - self.side);
        let (mover, target) = (self.board[from].take(), self.board[to]);
        self.board[to] = match (mover.unwrap().1, target.map(|(_, rank)| rank)) {
            (_, None | Some(FLAG)) | (MINER, Some(BOMB)) | (SPY, Some(MARSHAL)) => mover,
            (_, Some(BOMB)) => target,
            (attacker, Some(defender)) if attacker == defender => None,
            (attacker, Some(defender)) if attacker > defender => mover,
            _ => target,
        };
        self.flag_taken = target == Some((other, FLAG));
        if self.chasing {
            if target.is_some() {
                self.chases.iter_mut().for_each(Vec::clear);
            }
            let threat = self.history[other].last().filter(|_| !self.chases[other].is_empty());
            let evades = threat.is_some_and(|&(_, end)| beside(end).any(|near| near == from));
            let threatens = self.board[to] == mover && self.threatens(to);
            for (side, goes_on) in [(other, evades), (own, threatens)] {
                if goes_on { self.chases[side].push(self.board) } else { self.chases[side].clear() }
            }
        }
        self.history[own].push((from, to));
        self.side = other;
    }

    /// Once the game is over, its winner. `moves` are the legal ones.
    pub fn result(&self, moves: &[Step]) -> Option<Option<usize>> {
        let mover = 1 - self.side;
        let mover_is_spent =
            !self.board.iter().flatten().any(|&(side, rank)| side == mover && can_move(rank));
        match (moves.is_empty(), mover_is_spent) {
            _ if self.flag_taken => Some(Some(mover)),
            (true, true) => Some(None),
            (true, false) => Some(Some(mover)),
            (false, true) => Some(Some(self.side)),
            (false, false) => None,
        }
    }
}
