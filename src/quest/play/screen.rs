//! The screen of a game: a heading, the map or the computer, the goal and the keys.

use tickwright_core::{
    Simulation,
    frame::{Colour, Row},
};
use tickwright_quest::{Prompt, Quest};
use tickwright_render::{
    Camera, Key, Scene, Screen,
    ratatui::{
        buffer::Buffer,
        layout::{Constraint, Layout, Rect},
    },
    widgets,
};
use unicode_width::UnicodeWidthStr;

use super::{
    keys::{Action, Keys},
    pacing::TICK,
    playing::{Playing, SHELL_HINT},
};

/// The rows of the screen that are not the map's.
pub(super) const BARS: u16 = 3;

/// The hero's map at `scale` columns a pixel, scrolled from where `earlier` was.
pub(super) fn scene(
    quest: &Quest,
    simulation: &Simulation,
    area: Rect,
    scale: u16,
    earlier: Option<Camera>,
) -> Scene {
    let reach = (area.width / scale).max(area.height * 2 / scale) + 2;
    let frame = quest.scene(simulation.world(), reach);
    let mut camera = Camera { scale: scale.into(), ..Camera::fit(&frame, area) };
    let hero = frame.focus.unwrap_or_default();
    match earlier {
        Some(earlier) => camera.centre = earlier.centre,
        None => camera.centre_on(hero),
    }
    camera.follow(hero);
    camera.confine(frame.bounds);
    Scene {
        glide: if earlier.is_some() { TICK } else { Default::default() },
        ..Scene::new(frame, camera)
    }
}

fn draw_at_right(buffer: &mut Buffer, line: Rect, row: &Row, ground: Colour) {
    let width = row.text().width().min(line.width.into()) as u16;
    let area = Rect { x: line.right() - width, width, ..line };
    widgets::fill(buffer, area, ground);
    widgets::row(buffer, area, row);
}

impl Playing {
    /// Gives the key that a click on each part presses.
    pub(super) fn draw(
        &mut self,
        screen: &mut Screen,
        keys: &Keys,
        scale: u16,
    ) -> Vec<(Rect, Key)> {
        let (line, rest) = (Constraint::Length(1), Constraint::Fill(1));
        let [heading, body, goal, bar] =
            Layout::vertical([line, rest, line, line]).areas(screen.area());
        let (buffer, view) = (&mut screen.buffer, &self.run.view);
        let mut targets = self.draw_buttons(buffer, bar, keys);
        let mut free = body;
        if let Some(computer) = &mut self.computer {
            let taken = self.speech.draw(buffer, (body, false), view, &mut targets);
            free.height = body.height.saturating_sub(taken);
            computer.draw(buffer, free, matches!(view.prompt, Prompt::Shell | Prompt::Line));
        } else {
            let scene = scene(&self.run.quest, &self.run.simulation, body, scale, self.camera);
            let (_, hero_row) = scene.camera.middle_of(scene.frame.focus.unwrap_or_default());
            let at_top = hero_row > f64::from(body.y) + f64::from(body.height) * 0.6;
            let taken = self.speech.draw(buffer, (body, at_top), view, &mut targets);
            free = Rect {
                y: body.y + if at_top { taken } else { 0 },
                height: body.height.saturating_sub(taken),
                ..body
            };
            (self.camera, screen.scene) = (Some(scene.camera), Some(scene));
        }

        widgets::fill(buffer, heading, widgets::RAISED);
        widgets::row(
            buffer,
            heading,
            &Row::default().with_bold(format!(" {}", view.place), Colour::TEXT),
        );
        let of = view.days.map(|days| format!(" of {days}")).unwrap_or_default();
        let date = Row::plain(format!(" {} {}", view.weekday, view.time));
        draw_at_right(
            buffer,
            heading,
            &date.with(format!(" · day {}{of} ", view.day), Colour::MUTED),
            widgets::RAISED,
        );
        widgets::fill(buffer, goal, widgets::SURFACE);
        if !view.goal.is_empty() && !self.run.is_over() {
            let lead = Row::default().with(" Goal: ", Colour::MUTED);
            widgets::row(buffer, goal, &lead.with(&view.goal, Colour::ACCENT));
        }

        let alarms = view
            .countdowns
            .iter()
            .map(|(label, seconds)| (format!("{label} {seconds} s"), Colour::BAD));
        let lesson = view.lesson.iter().filter(|_| !view.is_in_shell);
        let lesson = lesson
            .map(|(subject, until)| (format!("Lesson: {subject}, until {until}"), Colour::TEXT));
        let notices = self.notices.iter().map(|(text, colour, _)| (text.clone(), *colour));
        let tags = alarms.chain(lesson).chain(notices).filter(|_| !self.run.is_over());
        for ((text, colour), line) in tags.zip(free.rows()) {
            draw_at_right(
                buffer,
                line,
                &Row::default().with_bold(format!(" {text} "), colour),
                widgets::SURFACE,
            );
        }
        targets
    }

    fn draw_buttons(&self, buffer: &mut Buffer, area: Rect, keys: &Keys) -> Vec<(Rect, Key)> {
        let view = &self.run.view;
        let bound = |action, what| (keys.name(action), what, keys.key(action));
        let fixed = |name: &str, what, key| (name.to_owned(), what, key);
        let menu = fixed("Esc", "Menu", Key::Escape);
        let buttons = match &view.prompt {
            _ if self.run.is_over() => Vec::new(),
            Prompt::Shell => vec![
                fixed("Ctrl-G", "Hint", SHELL_HINT),
                fixed("Tab", "Complete", Key::Tab),
                fixed("↑", "History", Key::Up),
                fixed("Ctrl-D", "Leave", Key::Ctrl('d')),
                menu,
                fixed("PgUp", "Scroll", Key::PageUp),
            ],
            Prompt::Line => vec![bound(Action::Interact, "Next"), menu],
            Prompt::Choice(_) => {
                vec![fixed("↑↓", "Choose", Key::Down), bound(Action::Interact, "Answer"), menu]
            }
            Prompt::Code => vec![fixed("Enter", "Answer", Key::Enter), menu],
            Prompt::Free => {
                let act = view.action.as_deref().map(|label| bound(Action::Interact, label));
                let others = [
                    bound(Action::Hint, "Hint"),
                    bound(Action::Journal, "Journal"),
                    menu,
                    bound(Action::Help, "Help"),
                ];
                act.into_iter().chain(others).collect()
            }
            _ => Vec::new(),
        };
        let buttons: Vec<_> =
            buttons.iter().map(|(name, what, key)| (name.as_str(), *what, *key)).collect();
        widgets::buttons(buffer, area, &buttons)
    }
}
