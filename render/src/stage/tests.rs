use ratatui::{layout::Rect, style::Style};
use tickwright_core::frame::{Frame, Layout, Point, Region, Token};

use super::*;
use crate::{Camera, widgets};

const METRICS: Metrics = Metrics { size: [405, 207], column_width: 10 };
const GLIDE: Duration = Duration::from_millis(100);

/// One disc on a board whose squares are 20 pixels wide, and which starts at the left edge.
fn board(x: i32, glide: Duration) -> Screen {
    let frame = Frame {
        layout: Layout::Board,
        bounds: Region::new(0, 0, 20, 10),
        tokens: vec![Token { at: Point::new(x, 0), ..Token::default() }],
        ..Frame::default()
    };
    let mut screen = METRICS.blank_screen();
    let camera = Camera::fit(&frame, screen.area());
    screen.scene = Some(Scene { glide, ..Scene::new(frame, camera) });
    screen
}

fn disc(stage: &mut Stage, screen: &Screen, now: Instant) -> f32 {
    let Layer { clip, shapes } = stage.layers(screen, METRICS, now).remove(0);
    assert_eq!(clip, Area::new(0.0, 0.0, 400.0, 200.0));
    let Some(Shape::Circle { centre, .. }) = shapes.last() else { panic!("no disc in {shapes:?}") };
    centre[0].round()
}

#[test]
fn a_token_glides_even_if_its_frame_is_drawn_again_and_then_rests() {
    let (stage, start) = (&mut Stage::default(), Instant::now());
    assert_eq!(disc(stage, &board(0, GLIDE), start), 10.0);
    assert!(!stage.is_moving());
    for (quarters, x) in [(0, 10.0), (1, 30.0), (3, 70.0), (4, 90.0)] {
        assert_eq!(disc(stage, &board(4, GLIDE), start + GLIDE * quarters / 4), x);
        assert_eq!(stage.is_moving(), quarters < 4);
    }
    assert_eq!(disc(stage, &board(9, Duration::ZERO), start + GLIDE), 190.0);
    assert!(!stage.is_moving());
}

#[test]
fn a_camera_that_follows_a_token_glides_with_it() {
    let (stage, start) = (&mut Stage::default(), Instant::now());
    let mut followed = board(6, GLIDE);
    followed.scene.as_mut().unwrap().camera.pan(4.0, 0.0);
    assert_eq!(disc(stage, &board(4, GLIDE), start), 90.0);
    for quarters in 0..=4 {
        assert_eq!(disc(stage, &followed, start + GLIDE * quarters / 4), 90.0);
    }
}

#[test]
fn a_bar_of_text_reaches_the_edges_of_the_window() {
    let mut screen = METRICS.blank_screen();
    widgets::fill(&mut screen.buffer, Rect::new(0, 9, 40, 1), widgets::RAISED);
    screen.buffer.set_string(1, 9, "a▄─", Style::new());
    let shapes = text::shapes(&screen.buffer, METRICS);
    let areas = shapes.iter().map(|shape| match shape {
        Shape::Rect { area, .. } => [area.x, area.y, area.right(), area.bottom()],
        Shape::Text { at: [x, y], .. } => [*x, *y, 0.0, 0.0],
        other => panic!("{other:?}"),
    });
    let expected = [
        [0, 180, 405, 207],
        [10, 180, 0, 0],
        [20, 190, 30, 200],
        [30, 190, 36, 191],
        [35, 190, 40, 191],
    ];
    assert_eq!(areas.map(|edges| edges.map(|edge| edge as u32)).collect::<Vec<_>>(), expected);
}
