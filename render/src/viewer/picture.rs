//! The middle of the screen: the game's scene and panels, and the viewer's own panels.

use std::{sync::Arc, time::Duration};

use ratatui::{buffer::Buffer, layout::Rect};
use tickwright_core::{
    Result, Stage,
    frame::{self, Frame, Look, Panel, Pick, Token},
};

use super::{
    Target, Viewer,
    inspector::Inspector,
    regions::{Contents, Regions, cut_bottom},
    stages::Report,
};
use crate::{Key, Scene, Screen, widgets};

/// The most lines of a stage that a panel could show.
const STAGE_ROWS_MAX: usize = 200;

/// All that is costly to work out for one screen.
pub(super) struct Picture {
    of: (u64, Option<Stage>, Look),
    pub frame: Arc<Frame>,
    pub inspector: Option<Inspector>,
    report: Option<Report>,
}

impl Viewer {
    pub(super) fn draw_picture(&mut self, screen: &mut Screen) -> Regions {
        // A game draws to fit its room, and the room depends on what it draws: a few rounds settle it.
        let (mut regions, mut scene) = (Regions::default(), None);
        for _ in 0..3 {
            let regions_before = Regions::of(screen.area(), self.contents());
            let room = regions_before.scene;
            self.look.room = Some((room.width, room.height)).filter(|_| !room.is_empty());
            self.look.region = self.view.region();
            self.refresh_picture();
            regions = Regions::of(screen.area(), self.contents());
            scene = self.scene(regions.scene);
            if regions.scene == room && self.look.region == self.view.region() {
                break;
            }
        }
        self.targets.push((regions.scene, Target::Scene));
        screen.scene = scene;
        self.draw_panels(&mut screen.buffer, regions);
        regions
    }

    fn contents(&self) -> Contents {
        let Some(Picture { frame, inspector, report, .. }) = &self.picture else {
            return Contents { has_scene: true, has_side: true, has_lower: true, side_rows: 0 };
        };
        let has_scene = !frame.bounds.is_empty();
        let has_panel = |is_wide| frame.panels.iter().any(|panel| panel.is_wide == is_wide);
        let has_own = inspector.is_some() || !self.breaks.is_empty();
        let beside = frame.panels.iter().filter(|panel| !panel.is_wide && report.is_none());
        let own_rows = inspector.as_ref().map_or(0, |inspector| inspector.height().into());
        Contents {
            side_rows: beside.map(|panel| panel.rows.len() + 1).sum::<usize>() + own_rows,
            has_scene,
            has_side: self.shows_panels && (has_own || has_scene && has_panel(false)),
            // A stage's list takes the place of the game's panels, so that the scene keeps its size.
            has_lower: match self.shows_panels {
                true => has_panel(true) || report.is_some() && !has_panel(false),
                false => report.is_some(),
            },
        }
    }

    fn scene(&mut self, area: Rect) -> Option<Scene> {
        let frame = self.picture.as_ref().filter(|_| !area.is_empty())?.frame.clone();
        let selected = self.look.selected.as_ref().and_then(|pick| {
            frame.place_of(pick).or_else(|| frame.place_of(&Pick::entity(pick.entity)))
        });
        let camera = self.view.camera(&frame, area, selected.or(frame.focus));
        // The cursor of a grid of cells is its focus; any other focus is plain to see.
        let cursor =
            frame.focus.filter(|_| frame.grid.as_ref().is_some_and(|grid| grid.list.is_some()));
        let glide =
            if self.grip.is_some() { Duration::ZERO } else { self.motion.glide(self.speed) };
        Some(Scene { frame, camera, highlight: selected.or(cursor), glide })
    }

    fn refresh_picture(&mut self) {
        let of = (self.head.tick(), self.head.stage, self.look());
        if self.picture.as_ref().is_some_and(|picture| picture.of == of) {
            return;
        }
        let (stage, look) = (of.1, &of.2);
        let mut frame = self.frame(look).unwrap_or_else(|error| {
            self.report(Err(error));
            let plain = self.timeline().consult(|moment| frame::plainly(moment, look));
            plain.ok().filter(|_| self.sees_all()).unwrap_or_default()
        });
        let selected = look.selected.as_ref();
        let report =
            stage.map(|stage| Report::of(stage, self.timeline(), selected, STAGE_ROWS_MAX));
        let report = report.transpose().unwrap_or_else(|error| {
            self.report(Err(error));
            None
        });
        report.iter().for_each(|report| report.add_links(&mut frame));
        // A host marks the top token of a square.
        let is_selected = |token: &Token| {
            token.pick.as_ref().zip(selected).is_some_and(|(own, pick)| own.entity == pick.entity)
        };
        if let Some(position) = frame.tokens.iter().rposition(is_selected) {
            frame.tokens[position..].rotate_left(1);
        }
        let inspector = selected.and_then(|pick| Inspector::of(pick, &self.head));
        // A debugger says more about a cell than the inspector could, and at every step.
        let inspector = inspector.filter(|inspector| !(inspector.is_item && self.tool.is_some()));
        let inspector = inspector.filter(|_| look.selected != self.tools_pick);
        self.picture = Some(Picture { of, frame: frame.into(), inspector, report });
    }

    fn frame(&mut self, look: &Look) -> Result<Frame> {
        let (timeline, last) = (&self.head.timeline, Stage::FilterDead);
        let mut draw = |stage| timeline.draw_stage(stage, look, self.tool.as_deref_mut());
        match self.head.stage {
            // The state between the last two stages is one that no run stops in, so a game need
            // not be able to draw it; one that finds its steps by running again never can.
            Some(Stage::MergeDiffs) if self.head.step_name.is_some() => draw(last),
            Some(stage @ Stage::MergeDiffs) => draw(stage).or_else(|_| draw(last)),
            stage => draw(stage.unwrap_or(last)),
        }
    }

    fn draw_panels(&mut self, buffer: &mut Buffer, regions: Regions) {
        let Some(Picture { frame, inspector, report, .. }) = &self.picture else { return };
        let Regions { mut side, mut lower, .. } = regions;
        let (has_side, targets) = (!side.is_empty(), &mut self.targets);
        widgets::fill(buffer, side, widgets::SURFACE);
        widgets::fill(buffer, lower, widgets::SURFACE);

        // The viewer's own panels are at the bottom, so that the game's hold still under the mouse.
        let host = if has_side { &mut side } else { &mut lower };
        if let Some(inspector) = inspector.as_ref().filter(|_| self.shows_panels) {
            let is_alone = frame.bounds.is_empty() == has_side && (has_side || report.is_none());
            let most = if is_alone { host.height } else { host.height * 3 / 5 };
            let mut area = cut_bottom(host, inspector.height().min(most));
            if is_alone && has_side {
                (area.y, host.y) = (host.y, host.y + area.height);
            }
            targets.extend(inspector.draw(buffer, area));
        }
        if self.shows_panels && !self.breaks.is_empty() {
            let panel = Panel::beside("Breaks", self.breaks.rows());
            let area = cut_bottom(host, (panel.rows.len() as u16 + 1).min(host.height / 2));
            widgets::panels(buffer, area, [&panel]);
            targets.extend(area.rows().skip(1).zip((0..).map(Target::Break)));
        }

        let is_beside = |panel: &&Panel| has_side && !panel.is_wide && !frame.bounds.is_empty();
        let mut picks = Vec::new();
        if report.is_some() && lower.is_empty() {
            lower = side;
        } else {
            picks = widgets::panels(buffer, side, frame.panels.iter().filter(is_beside));
        }
        if self.look.point_of_view == 0 {
            targets.push((lower, Target::Key(Key::Enter)));
        }
        match report {
            Some(report) => targets.extend(report.draw(buffer, lower)),
            None => {
                let others = frame.panels.iter().filter(|panel| !is_beside(panel));
                picks.extend(widgets::panels(buffer, lower, others));
            }
        }
        targets.extend(picks.into_iter().map(|(area, pick)| (area, Target::Pick(pick))));
    }
}
