//! Controllers and inputs.

use std::sync::mpsc::{Sender, channel};

use tickwright_core::{ErrorKind, Level, Recorder, Replay, prelude::*};

use crate::colony::{Colony, colony};

/// A simulation whose next tick needs an input.
fn waiting() -> Simulation {
    let mut simulation = Simulation::new(&colony(&[]), 3).unwrap();
    while simulation.seats_to_move().is_empty() {
        assert!(simulation.step().unwrap());
    }
    simulation
}

#[test]
fn a_wrong_input_changes_nothing() {
    let mut simulation = waiting();
    let before = simulation.snapshot().unwrap().to_bytes();
    let wrong: [(&[&str], _); 4] = [
        (&["lots"], ErrorKind::BadInput),
        (&["99"], ErrorKind::IllegalInput),
        (&[], ErrorKind::IllegalInput),
        (&["1", "1"], ErrorKind::IllegalInput),
    ];
    for (inputs, kind) in wrong {
        assert_eq!(simulation.step_with(inputs).unwrap_err().kind(), kind, "{inputs:?}");
        assert_eq!(simulation.snapshot().unwrap().to_bytes(), before);
    }
    assert!(simulation.step_with(&["1"]).unwrap());
}

#[test]
fn a_controller_can_pause_a_run_and_resume_it() {
    let mut simulation = waiting();
    let (tick, mut answers) = (simulation.tick(), [None, Some(1)].into_iter());
    simulation.seat::<Colony>(Seat(0), move |_: &usize| answers.next().flatten()).unwrap();
    assert!(!simulation.step().unwrap());
    assert_eq!((simulation.tick(), simulation.outcome()), (tick, None));
    assert!(simulation.step().unwrap());
}

struct Starver(Sender<usize>);

impl Controller<Colony> for Starver {
    fn decide(&mut self, _: &usize) -> Option<i32> {
        Some(-9)
    }

    fn game_over(&mut self, cells: &usize) {
        self.0.send(*cells).unwrap();
    }
}

#[test]
fn a_guest_is_told_the_end_and_its_game_verifies_without_it() {
    let (scenario, (sender, last_views)) = (colony(&[]), channel());
    for level in [Level::Full, Level::Inputs] {
        let mut simulation = Simulation::new(&scenario, 3).unwrap();
        simulation.seat(Seat(0), Starver(sender.clone())).unwrap();
        let mut recorder = Recorder::start(&mut simulation, level, Vec::new()).unwrap();
        while simulation.step().unwrap() {
            recorder.record(&simulation).unwrap();
        }
        assert_eq!(simulation.outcome(), Some(&Outcome::win(0, "all starved")));
        assert_eq!(last_views.try_iter().collect::<Vec<_>>(), [0]);
        let mut replay = Replay::from_bytes(recorder.finish(&simulation).unwrap()).unwrap();
        assert_eq!(replay.verify(&scenario).unwrap().divergence, None);
    }
}
