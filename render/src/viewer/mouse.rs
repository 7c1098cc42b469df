//! What the mouse does.

use tickwright_core::frame::Pick;

use super::{
    Overlay, Target, Viewer,
    motion::{Motion, Past},
    track::Track,
};
use crate::{Button, Flow, Key, Mouse, MouseAction, Scene, widgets};

/// How far the mouse may slip, in characters, in what is still a click.
const SLIP: f64 = 0.75;

/// What the mouse holds while its button is down.
#[derive(Clone, Copy)]
pub(super) enum Grip {
    Scene { at: (f64, f64), has_moved: bool },
    Track(Track),
}

impl Viewer {
    pub(super) fn point(&mut self, mouse: Mouse) -> Flow {
        let target = widgets::hit(&self.targets, mouse.position()).cloned();
        let at = (mouse.x, mouse.y);
        match (mouse.action, self.grip) {
            (MouseAction::Press(Button::Left), _) => return self.click(target, mouse),
            (MouseAction::Press(Button::Right), _) => return self.press(Key::Escape),
            (MouseAction::ScrollUp | MouseAction::ScrollDown, _) => {
                let is_up = mouse.action == MouseAction::ScrollUp;
                let [field, step] =
                    if is_up { [Key::Up, Key::Left] } else { [Key::Down, Key::Right] };
                match (&self.overlay, target) {
                    (Some(Overlay::Prompt(_)), _) => {}
                    (None, Some(Target::Scene)) => self.view.zoom(is_up, Some(at)),
                    (None, Some(Target::Track(_))) => return self.press(step),
                    (Some(_), _) | (None, Some(Target::Pick(Pick { field: Some(_), .. }))) => {
                        return self.press(field);
                    }
                    (None, Some(Target::Pick(_))) => {
                        return self.press(Key::Char(if is_up { 'E' } else { 'e' }));
                    }
                    (None, _) => {}
                }
            }
            (MouseAction::Drag(_), Some(Grip::Scene { at: from, has_moved }))
                if has_moved || (from.0 - at.0).hypot(from.1 - at.1) > SLIP =>
            {
                self.view.pan(from.0 - at.0, from.1 - at.1);
                self.grip = Some(Grip::Scene { at, has_moved: true });
            }
            (MouseAction::Drag(_), Some(Grip::Track(track))) => {
                // Only the last of a burst of these is worth seeking to.
                let (tick, fraction) = self.split(track.time_at(mouse.x));
                self.start(Motion::Seeking { tick, past: Past::Fraction(fraction) });
            }
            (MouseAction::Release(_), grip) => {
                self.grip = None;
                if let Some(Grip::Scene { has_moved: false, .. }) = grip {
                    self.click_scene(at);
                }
            }
            _ => {}
        }
        Flow::Continue
    }

    fn click(&mut self, target: Option<Target>, mouse: Mouse) -> Flow {
        self.notice = None;
        if matches!(self.overlay, Some(Overlay::Help(_))) && target != Some(Target::Dialog) {
            self.overlay = None;
        }
        match target {
            None => self.overlay = None,
            Some(Target::Dialog) => {}
            Some(Target::Key(key)) => return self.press(key),
            Some(Target::Pick(pick)) if self.sees_all() => {
                (self.look.selected, self.overlay) = (Some(pick), None)
            }
            Some(Target::Pick(_)) => {}
            Some(Target::Stage(stage)) => self.head.stage = Some(stage),
            Some(Target::Break(position)) => {
                self.breaks.remove(position).into_iter().for_each(|told| self.say(told));
            }
            Some(Target::Scene) => {
                self.grip = Some(Grip::Scene { at: (mouse.x, mouse.y), has_moved: false })
            }
            Some(Target::Track(track)) => {
                self.grip = Some(Grip::Track(track));
                let mark = track.mark_at(mouse.x, self.timeline()).map(|tick| (tick, 0.0));
                let (tick, fraction) = mark.unwrap_or_else(|| self.split(track.time_at(mouse.x)));
                let moved = self.set_out(tick, fraction);
                self.report(moved);
            }
        }
        Flow::Continue
    }

    /// A time as a tick and a fraction of the next, which only a game with finer steps can show.
    fn split(&self, time: f64) -> (u64, f64) {
        if self.head.step_name.is_some() {
            (time as u64, time.fract())
        } else {
            (time.round() as u64, 0.0)
        }
    }

    fn click_scene(&mut self, (column, row): (f64, f64)) {
        let Some((picture, camera)) = self.picture.as_ref().zip(self.view.last()) else { return };
        let pick = Scene::new(picture.frame.clone(), camera).pick_at(column, row);
        self.look.cursor = Some(camera.square_at(column, row));
        self.look.selected = pick.filter(|_| self.sees_all());
    }
}
