//! The desk as the person sees it.

use std::time::Duration;

use tickwright_core::frame::{Colour as Paint, Frame, Panel, Row};
use tickwright_render::{
    Camera, Key, Scene, Screen,
    ratatui::layout::{Constraint, Layout, Rect},
    widgets,
};
use tickwright_stratego::{Picture, Rank, Setup, Square, View};

use super::desk::{Desk, Mode, Phase};

const GLIDE: Duration = Duration::from_millis(180);
/// The least room for a board that can be read, and for one whose squares are 4 columns wide.
const SMALL_BOARD: (u16, u16) = (20, 10);
const LARGE_BOARD: (u16, u16) = (48, 20);
/// A narrower side has no room for a move.
const SIDE_COLUMNS_MIN: u16 = 22;

const KEYS: &[(&str, &str)] = &[
    ("click, drag", "pick a piece up, and put it down"),
    ("arrows, Enter", "the same with the cursor; Esc puts it back"),
    ("Tab", "the next piece that can move, or its next move"),
    ("a4-a5 Enter", "type a move, or a square"),
    ("n s m", "setup: a new sound one, shuffle, mirror"),
    ("l w p", "setup: load, write to a file, play it"),
    ("r q", "resign; quit, and resume another day"),
    ("", ""),
    ("M 9 8 7 6", "marshal, general, colonel, major, captain"),
    ("5 4 3 2", "lieutenant, sergeant, miner, scout (runs)"),
    ("S B F", "spy, bomb, flag: take the flag to win"),
    ("7>4", "the higher wins a fight, and equals both fall"),
    ("3>B S>M", "but a miner clears a bomb, a spy's attack the marshal"),
    ("• ! ×", "has moved; known to the enemy; can be attacked"),
];

impl Desk {
    /// `waited` is how long the opponent has been thinking.
    pub(super) fn draw(&mut self, screen: &mut Screen, waited: Duration) {
        self.notice.clone().into_iter().for_each(|notice| self.tell(notice));
        let (line, rest) = (Constraint::Length(1), Constraint::Fill(1));
        let [heading, body, message, bar] =
            Layout::vertical([line, rest, line, line]).areas(screen.area());
        if body.width < SMALL_BOARD.0 || body.height < SMALL_BOARD.1 {
            (self.camera, self.buttons) = (None, Vec::new());
            let needed = format!("{}×{}", SMALL_BOARD.0, SMALL_BOARD.1 + 3);
            for (area, text) in screen.area().rows().zip(["Too small:", "needs", &needed]) {
                widgets::row(&mut screen.buffer, area, &Row::plain(text));
            }
            return;
        }
        let fits_large =
            body.width >= LARGE_BOARD.0 + SIDE_COLUMNS_MIN && body.height >= LARGE_BOARD.1;
        let spare =
            body.width.saturating_sub(if fits_large { LARGE_BOARD.0 } else { SMALL_BOARD.0 + 4 });
        let side = if spare < SIDE_COLUMNS_MIN { 0 } else { spare.min(Panel::COLUMNS as u16 + 2) };
        let [board, side] = Layout::horizontal([rest, Constraint::Length(side)]).areas(body);

        let shown = self.shown();
        let mut frame = self.frame(&shown, board.height, side.width.saturating_sub(2));
        widgets::panels(&mut screen.buffer, side, &std::mem::take(&mut frame.panels));
        let camera = Camera::fit(&frame, board);
        let highlight =
            (self.phase != Phase::Over).then(|| Picture::point(shown.colour(), self.cursor));
        screen.scene = Some(Scene { highlight, glide: GLIDE, ..Scene::new(frame, camera) });
        self.camera = Some(camera);

        let buffer = &mut screen.buffer;
        widgets::fill(buffer, heading, widgets::RAISED);
        widgets::row(buffer, heading, &self.heading(waited));
        widgets::fill(buffer, message, widgets::SURFACE);
        let prompt = self.prompt(&shown, message.width);
        let is_cut = prompt.text().chars().count() > message.width.into();
        widgets::row(buffer, message, &prompt);
        self.buttons = widgets::buttons(buffer, bar, self.button_list());
        match self.mode {
            Mode::Help => widgets::help(buffer, body, KEYS),
            Mode::Board if is_cut && !self.message.0.is_empty() => {
                self.wrap_message(screen, message)
            }
            _ => {}
        }
    }

    /// The view, with the setup on the board while the referee does not have it yet.
    fn shown(&self) -> View {
        let view = &self.view;
        if !matches!(self.phase, Phase::Arranging | Phase::Ready) || self.setup == Setup::EMPTY {
            return view.clone();
        }
        View::after_setup(view.rules(), view.colour(), &self.setup, [])
    }

    /// The picture, with the held piece and its moves marked.
    fn frame(&self, shown: &View, rows: u16, panel_columns: u16) -> Frame {
        let names = [&*self.names[0], &*self.names[1]];
        let mut frame = Picture::new(shown, names, &self.turns)
            .with_panel_columns(panel_columns.into())
            .draw(Some(rows));
        let marked = self.targets().into_iter().chain(self.held);
        let Some(grid) = &mut frame.grid else { return frame };
        for square in marked {
            let point = Picture::point(shown.colour(), square);
            let Some(place) = grid.region.position(point) else { continue };
            let cell = &mut grid.cells[place as usize];
            frame.labels.retain(|label| label.at != point);
            match frame.tokens.iter_mut().find(|token| token.at == point) {
                Some(token) if self.held == Some(square) => {
                    (cell.fill, token.colour) = (cell.fill.mix(Paint::ACCENT, 35), Paint::ACCENT);
                }
                Some(token) => {
                    cell.fill = cell.fill.mix(Paint::ACCENT, 65);
                    token.text = token.text.replace('•', "") + "×";
                }
                None => {
                    cell.fill = cell.fill.mix(Paint::ACCENT, 22);
                    (cell.glyph, cell.ink) = ('•', Paint::ACCENT);
                }
            }
        }
        if self.held.is_some() {
            frame.links.clear();
        }
        frame
    }

    fn heading(&self, waited: Duration) -> Row {
        let (own, seconds) = (self.view.colour(), waited.as_secs());
        let time = if seconds > 0 { format!(" {seconds} s") } else { String::new() };
        let (state, paint) = match self.phase {
            Phase::Arranging => ("Arrange your army".to_owned(), Paint::ACCENT),
            Phase::Ready => {
                (format!("Waiting for {}'s setup…{time}", own.opponent()), Paint::MUTED)
            }
            Phase::ToMove => ("Your move".to_owned(), Paint::ACCENT),
            Phase::Waiting => (format!("Waiting for {}…{time}", own.opponent()), Paint::MUTED),
            Phase::Over => ("Game over".to_owned(), Paint::ACCENT),
        };
        Row::default()
            .with_bold(" Stratego  ", Paint::TEXT)
            .with_bold(format!("You are {own}  "), Picture::paint(own))
            .with_bold(format!("{state:<24} "), paint)
            .with(self.replay.display().to_string(), Paint::MUTED)
    }

    fn prompt(&self, shown: &View, columns: u16) -> Row {
        let typing = |question: &str, line: &str| {
            let room = usize::from(columns).saturating_sub(question.len() + 1);
            let end: String =
                line.chars().skip(line.chars().count().saturating_sub(room)).collect();
            let row = Row::default().with_bold(question, Paint::ACCENT).with(end, Paint::TEXT);
            row.with("▏", Paint::ACCENT)
        };
        let (text, paint) = match (&self.mode, self.held) {
            (Mode::Typing(line), _) => return typing(" Square or move: ", line),
            (Mode::Loading(line), _) => return typing(" File, or ROW/ROW/ROW/ROW: ", line),
            (Mode::Resigning, _) => ("Resign, and lose the game?".to_owned(), Paint::ACCENT),
            _ if !self.message.0.is_empty() => self.message.clone(),
            (_, Some(held)) => (self.about_held(shown, held), Paint::TEXT),
            _ if self.phase == Phase::Arranging => (
                "Choose two squares to swap them. Press p when you are ready to play.".to_owned(),
                Paint::MUTED,
            ),
            _ if self.phase == Phase::ToMove => (
                "Choose a piece to see its moves, or type a move such as a4-a5.".to_owned(),
                Paint::MUTED,
            ),
            _ => (String::new(), Paint::MUTED),
        };
        Row::default().with(format!(" {text}"), paint)
    }

    fn about_held(&self, shown: &View, held: Square) -> String {
        let rank = shown.at(held).and_then(|piece| piece.rank).map_or("piece", Rank::name);
        let name = |to: Square| format!(" {}{to}", if shown.at(to).is_some() { "×" } else { "" });
        let targets: String = self.targets().into_iter().map(name).collect();
        match self.phase {
            Phase::Arranging => format!("Your {rank} on {held}: choose its new square."),
            Phase::ToMove if targets.is_empty() => {
                format!("Your {rank} on {held} has no legal move.")
            }
            Phase::ToMove => format!("Your {rank} on {held} can go to{targets}"),
            _ => format!("Your {rank} on {held} waits for your turn."),
        }
    }

    /// A reason must be read whole, so a long one grows upward from its line.
    fn wrap_message(&self, screen: &mut Screen, last: Rect) {
        const LINES_MAX: usize = 4;
        let mut lines = vec![String::new()];
        for word in self.message.0.split(' ') {
            let used = lines.last().map_or(0, |line| line.chars().count());
            if used > 0 && used + 1 + word.chars().count() > last.width.into() {
                lines.push(String::new());
            }
            lines.last_mut().into_iter().for_each(|line| *line += &format!(" {word}"));
        }
        let height = lines.len().min(LINES_MAX) as u16;
        let area = Rect { y: last.bottom().saturating_sub(height), height, ..last };
        widgets::fill(&mut screen.buffer, area, widgets::SURFACE);
        for (area, line) in area.rows().zip(lines) {
            widgets::row(&mut screen.buffer, area, &Row::default().with(line, self.message.1));
        }
    }

    fn button_list(&self) -> &'static [(&'static str, &'static str, Key)] {
        const HELP: (&str, &str, Key) = ("?", "help", Key::Char('?'));
        const QUIT: (&str, &str, Key) = ("q", "quit", Key::Char('q'));
        const RESIGN: (&str, &str, Key) = ("r", "resign", Key::Char('r'));
        const CANCEL: (&str, &str, Key) = ("Esc", "cancel", Key::Escape);
        match (&self.mode, self.phase) {
            (Mode::Help, _) => &[("Esc", "close", Key::Escape)],
            (Mode::Resigning, _) => {
                &[("n", "play on", Key::Char('n')), ("y", "resign", Key::Char('y'))]
            }
            (Mode::Typing(_) | Mode::Loading(_), _) => &[("Enter", "done", Key::Enter), CANCEL],
            (_, Phase::Arranging) => &[
                ("p", "play", Key::Char('p')),
                ("n", "new", Key::Char('n')),
                ("s", "shuffle", Key::Char('s')),
                ("m", "mirror", Key::Char('m')),
                ("l", "load", Key::Char('l')),
                ("w", "write", Key::Char('w')),
                HELP,
                QUIT,
            ],
            (_, Phase::ToMove | Phase::Waiting) => &[
                ("Tab", "next", Key::Tab),
                ("Enter", "choose", Key::Enter),
                CANCEL,
                RESIGN,
                HELP,
                QUIT,
            ],
            (_, Phase::Ready | Phase::Over) => &[HELP, QUIT],
        }
    }
}
