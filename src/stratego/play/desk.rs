//! What the person's keys and mouse do. It knows the game through their [`View`] alone.

use std::path::{Path, PathBuf};

use tickwright_core::{
    Dice, Outcome,
    frame::{Colour as Paint, Point},
};
use tickwright_render::{
    Button, Camera, Event, Key, Mouse, MouseAction, ratatui::layout::Rect, widgets,
};
use tickwright_stratego::{
    Illegal, Input, Move, Picture, Piece, Rank, Setup, Square, Turn, View, Wanted,
};

use super::setups;
use crate::stratego_commands::human::{describe, suggest_setup};

const TYPED_BYTES_MAX: usize = 1000;
/// How many turns are kept for the list of moves.
const TURNS_MAX: usize = 200;

/// What the person asks of the game.
pub(super) enum Wish {
    Play(Input),
    Leave,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Arranging,
    /// The person has given a setup, and the opponent has not.
    Ready,
    ToMove,
    Waiting,
    Over,
}

/// What has the keys for now.
#[derive(Clone, PartialEq)]
pub(super) enum Mode {
    Board,
    Help,
    Resigning,
    /// A square or a move.
    Typing(String),
    /// A setup's file, or its rows.
    Loading(String),
}

pub(super) struct Desk {
    pub(super) view: View,
    pub(super) names: [String; 2],
    pub(super) replay: PathBuf,
    pub(super) turns: Vec<Turn>,
    pub(super) phase: Phase,
    pub(super) mode: Mode,
    pub(super) setup: Setup,
    is_own_setup: bool,
    pub(super) cursor: Square,
    /// The square of the piece that has been picked up.
    pub(super) held: Option<Square>,
    /// Whether the mouse's button went down on that piece, and is still down.
    is_dragging: bool,
    pub(super) message: (String, Paint),
    /// Stands in place of the message until the person does something.
    pub(super) notice: Option<String>,
    dice: Dice,
    /// Where things were last drawn.
    pub(super) camera: Option<Camera>,
    pub(super) buttons: Vec<(Rect, Key)>,
}

impl Desk {
    pub(super) fn new(
        view: View,
        turns: Vec<Turn>,
        names: [String; 2],
        replay: &Path,
        seed: u64,
    ) -> Self {
        let mut desk = Self {
            cursor: Square::from_index(34).unwrap_or_default().seen_by(view.colour()),
            view: view.clone(),
            names,
            replay: replay.to_owned(),
            turns,
            phase: Phase::Arranging,
            mode: Mode::Board,
            setup: Setup::EMPTY,
            is_own_setup: false,
            held: None,
            is_dragging: false,
            message: Default::default(),
            notice: None,
            dice: Dice::from_seed(seed),
            camera: None,
            buttons: Vec::new(),
        };
        desk.show(view);
        if desk.phase == Phase::Arranging {
            desk.setup = suggest_setup(&desk.view, &mut desk.dice);
        }
        desk
    }

    /// Follows a tick.
    pub(super) fn show(&mut self, view: View) {
        list_turns(&mut self.turns, &view);
        self.phase = match view.wanted() {
            Wanted::Setup => Phase::Arranging,
            Wanted::Move => Phase::ToMove,
            Wanted::Nothing if view.pieces().all(|(_, piece)| piece.colour == view.colour()) => {
                Phase::Ready
            }
            Wanted::Nothing => Phase::Waiting,
        };
        // A piece may be picked up while the opponent thinks, and be taken meanwhile.
        self.held =
            self.held.filter(|&square| view.at(square).is_some_and(|p| p.colour == view.colour()));
        (self.view, self.is_own_setup) = (view, false);
        self.tell(self.turns.last().map(|&turn| sentence(&describe(turn))).unwrap_or_default());
    }

    pub(super) fn end(&mut self, outcome: &Outcome) {
        let (result, paint) = match outcome.winner {
            Some(winner) if winner == self.view.colour().seat().0 => ("You win", Paint::GOOD),
            Some(_) => ("You lose", Paint::BAD),
            None => ("The game is drawn", Paint::ACCENT),
        };
        let is_mobile = |(square, piece): (Square, Piece)| {
            let is_own =
                |square| self.view.at(square).is_some_and(|other| other.colour == piece.colour);
            piece.colour == self.view.colour()
                && piece.rank.is_some_and(Rank::can_move)
                && square.neighbours().any(|next| !next.is_lake() && !is_own(next))
        };
        let reason = match &*outcome.reason {
            "the opponent cannot move"
                if paint == Paint::BAD && self.view.pieces().any(is_mobile) =>
            {
                "the rules against repetition forbid every move that you have left"
            }
            "the opponent cannot move" if paint == Paint::BAD => "you cannot move",
            reason => reason,
        };
        (self.phase, self.mode, self.held) = (Phase::Over, Mode::Board, None);
        self.notice = None;
        self.message = (format!("{result}: {reason}."), paint);
    }

    pub(super) fn tell(&mut self, text: impl Into<String>) {
        self.message = (text.into(), Paint::TEXT);
    }

    fn refuse(&mut self, what: impl ToString, why: impl ToString) {
        self.message = (format!("Refused {}: {}.", what.to_string(), why.to_string()), Paint::BAD);
    }

    pub(super) fn arrange(&mut self, setup: Setup) {
        (self.setup, self.is_own_setup, self.held) = (setup, true, None);
    }

    pub(super) fn own_setup(&self) -> Option<Setup> {
        self.is_own_setup.then_some(self.setup)
    }

    /// Where the held piece may go.
    pub(super) fn targets(&self) -> Vec<Square> {
        let moves = self.view.legal_moves().iter().filter(|step| Some(step.from) == self.held);
        self.in_reading_order(moves.map(|step| step.to))
    }

    fn in_reading_order(&self, squares: impl Iterator<Item = Square>) -> Vec<Square> {
        let mut squares: Vec<Square> = squares.collect();
        squares.sort_unstable_by_key(|&square| self.reading_place(square));
        squares.dedup();
        squares
    }

    fn reading_place(&self, square: Square) -> (i32, i32) {
        let Point { x, y } = Picture::point(self.view.colour(), square);
        (y, x)
    }

    pub(super) fn event(&mut self, event: Event) -> Option<Wish> {
        self.notice.take_if(|_| event != Event::Resize);
        match event {
            Event::Key(key) => self.press(key),
            Event::Mouse(mouse) => self.point(mouse),
            Event::Resize | Event::Close => None,
        }
    }

    fn press(&mut self, key: Key) -> Option<Wish> {
        match (std::mem::replace(&mut self.mode, Mode::Board), key) {
            (Mode::Board, key) => return self.command(key),
            (Mode::Resigning, Key::Char('y' | 'Y')) => return Some(Wish::Play(Input::Resign)),
            (Mode::Help | Mode::Resigning, _) | (_, Key::Escape) => {}
            (Mode::Typing(line), Key::Enter) => return self.enter(line.trim()),
            (Mode::Loading(line), Key::Enter) => self.load(line.trim()),
            (Mode::Typing(line), key) => {
                self.mode = Some(edited(line, key))
                    .filter(|line| !line.is_empty())
                    .map_or(Mode::Board, Mode::Typing);
            }
            (Mode::Loading(line), key) => self.mode = Mode::Loading(edited(line, key)),
        }
        None
    }

    /// The letters from a to j are columns, so no command has one.
    fn command(&mut self, key: Key) -> Option<Wish> {
        let key =
            if let Key::Char(letter) = key { Key::Char(letter.to_ascii_lowercase()) } else { key };
        match (key, self.phase) {
            (Key::Char('q'), _) => return Some(Wish::Leave),
            (Key::Char('?'), _) => self.mode = Mode::Help,
            (Key::Left, _) => self.nudge(-1, 0),
            (Key::Right, _) => self.nudge(1, 0),
            (Key::Up, _) => self.nudge(0, -1),
            (Key::Down, _) => self.nudge(0, 1),
            (_, Phase::Over | Phase::Ready) => {}
            (Key::Escape, _) => self.put_down(),
            (Key::Enter | Key::Char(' '), _) => return self.choose(self.cursor),
            (Key::Char(column @ 'a'..='j'), _) => self.mode = Mode::Typing(column.to_string()),
            (Key::Char('p'), Phase::Arranging) => {
                (self.phase, self.held) = (Phase::Ready, None);
                self.tell("");
                return Some(Wish::Play(Input::Setup(self.setup)));
            }
            (Key::Char(letter), Phase::Arranging) => self.rearrange(letter),
            (Key::Tab | Key::BackTab, Phase::ToMove) => self.cycle(key == Key::Tab),
            (Key::Char('r'), _) => self.mode = Mode::Resigning,
            _ => {}
        }
        None
    }

    fn rearrange(&mut self, letter: char) {
        let (setup, news) = match letter {
            'n' => (suggest_setup(&self.view, &mut self.dice), "Another sound setup."),
            's' => (Setup::random(self.view.rules().army, &mut self.dice), "Shuffled."),
            'm' => (self.setup.mirrored(), "Mirrored."),
            'l' => return self.mode = Mode::Loading(String::new()),
            'w' => {
                return match setups::save(&self.setup, &self.replay) {
                    Ok(path) => self.tell(format!("Saved as {}.", path.display())),
                    Err(error) => self.refuse("to save", error),
                };
            }
            _ => return,
        };
        self.arrange(setup);
        self.tell(news);
    }

    fn load(&mut self, line: &str) {
        match setups::load(Path::new(line), self.view.rules().army) {
            _ if line.is_empty() => {}
            Ok(setup) => {
                self.arrange(setup);
                self.tell("Loaded.");
            }
            Err(error) => self.refuse("the setup", error),
        }
    }

    fn nudge(&mut self, right: i32, down: i32) {
        let Point { x, y } = Picture::point(self.view.colour(), self.cursor);
        let next = Picture::square(self.view.colour(), Point::new(x + right, y + down));
        self.cursor = next.unwrap_or(self.cursor);
    }

    /// To the next piece that can move, or the next place that the held one can go.
    fn cycle(&mut self, is_forward: bool) {
        let mut stops = self.targets();
        if stops.is_empty() {
            stops = self.in_reading_order(self.view.legal_moves().iter().map(|step| step.from));
        }
        let here = self.reading_place(self.cursor);
        let next = match is_forward {
            true => stops.iter().find(|&&stop| self.reading_place(stop) > here).or(stops.first()),
            false => stops.iter().rfind(|&&stop| self.reading_place(stop) < here).or(stops.last()),
        };
        self.cursor = next.copied().unwrap_or(self.cursor);
    }

    fn point(&mut self, mouse: Mouse) -> Option<Wish> {
        let camera = self.camera.filter(|camera| camera.area.contains(mouse.position()));
        let point = camera.map(|camera| camera.square_at(mouse.x, mouse.y));
        let square = point.and_then(|point| Picture::square(self.view.colour(), point));
        let is_in_play = !matches!(self.phase, Phase::Over | Phase::Ready);
        match mouse.action {
            MouseAction::Press(Button::Left) => {
                if let Some(&key) = widgets::hit(&self.buttons, mouse.position()) {
                    return self.press(key);
                }
                let mode = std::mem::replace(&mut self.mode, Mode::Board);
                let is_free = matches!(mode, Mode::Board | Mode::Typing(_)) && is_in_play;
                let wish = self.choose(square.filter(|_| is_free)?);
                self.is_dragging = self.held == square;
                return wish;
            }
            MouseAction::Drag(Button::Left) if self.is_dragging => self.cursor = square?,
            MouseAction::Release(Button::Left) => {
                let from = self.held.filter(|_| std::mem::take(&mut self.is_dragging))?;
                return self.carry(Move::new(from, square.filter(|&to| to != from)?));
            }
            MouseAction::Press(Button::Right) if is_in_play => self.put_down(),
            _ => {}
        }
        None
    }

    fn put_down(&mut self) {
        self.held = None;
        self.tell("");
    }

    fn enter(&mut self, line: &str) -> Option<Wish> {
        match (line.parse::<Square>(), line.parse::<Move>()) {
            (Ok(square), _) => return self.choose(square),
            (_, Ok(step)) => return self.carry(step),
            _ => self
                .refuse(format!("`{line}`"), "type a square such as a4, or a move such as a4-a5"),
        }
        None
    }

    /// A click on a square: picks a piece up, or puts it there.
    fn choose(&mut self, square: Square) -> Option<Wish> {
        self.cursor = square;
        let piece =
            self.view.at(square).map(|piece| (piece.colour == self.view.colour(), piece.rank));
        match (self.held, piece) {
            (Some(held), _) if held == square => self.put_down(),
            (Some(held), _) if self.phase == Phase::Arranging => {
                return self.carry(Move::new(held, square));
            }
            (None, _) if self.phase == Phase::Arranging => match self.setup_place(square) {
                Some(place) if self.setup.0[place].is_none() => {
                    self.refuse(square, Illegal::NoPiece)
                }
                Some(_) => self.pick_up(square),
                None => self.refuse(square, OFF_YOUR_ROWS),
            },
            (_, Some((true, Some(rank)))) if rank.can_move() => self.pick_up(square),
            (_, Some((true, _))) => self.refuse(square, Illegal::Immobile),
            (Some(held), _) => return self.carry(Move::new(held, square)),
            (None, Some(_)) => self.refuse(square, Illegal::EnemyPiece),
            (None, None) => self.refuse(square, Illegal::NoPiece),
        }
        None
    }

    fn pick_up(&mut self, square: Square) {
        self.held = Some(square);
        self.tell("");
    }

    fn setup_place(&self, square: Square) -> Option<usize> {
        Some(square.seen_by(self.view.colour()).index()).filter(|&place| place < self.setup.0.len())
    }

    /// Plays a move, or swaps two squares of the setup. A refusal costs nothing.
    fn carry(&mut self, step: Move) -> Option<Wish> {
        self.cursor = step.to;
        let places = self.setup_place(step.from).zip(self.setup_place(step.to));
        match (self.phase, places, self.view.check_move(step)) {
            (Phase::Arranging, Some((from, to)), _) => {
                self.setup.0.swap(from, to);
                self.arrange(self.setup);
                self.tell("");
            }
            (Phase::Arranging, None, _) => self.refuse(step, OFF_YOUR_ROWS),
            (Phase::ToMove, _, Ok(())) => {
                self.held = None;
                return Some(Wish::Play(Input::Move(step)));
            }
            (Phase::ToMove, _, Err(rule)) => self.refuse(step, rule),
            _ => self.refuse(step, "it is not your turn"),
        }
        None
    }
}

/// Adds the turns that are new in `view`.
pub(super) fn list_turns(turns: &mut Vec<Turn>, view: &View) {
    let told = turns.last().map_or(0, |turn| turn.number);
    turns.extend(view.last_turns().filter(|turn| turn.number > told));
    turns.drain(..turns.len().saturating_sub(TURNS_MAX));
}

const OFF_YOUR_ROWS: &str = "a setup stays on your four rows";

fn edited(mut line: String, key: Key) -> String {
    match key {
        Key::Char(typed) if line.len() < TYPED_BYTES_MAX => line.push(typed),
        Key::Backspace => _ = line.pop(),
        Key::Ctrl('u') => line.clear(),
        _ => {}
    }
    line
}

fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
