//! A player on a thread of its own, so that the screen stays alive while it thinks.

use std::{
    sync::mpsc::{self, Receiver, Sender, TryRecvError},
    thread::{self, JoinHandle},
};

use tickwright_core::{Problem, Result};
use tickwright_stratego::{Input, Player, View, Wanted};

pub(super) struct Opponent {
    /// A view that wants nothing is the last.
    views: Sender<View>,
    answers: Receiver<Option<Input>>,
    thread: JoinHandle<()>,
    is_thinking: bool,
}

impl Opponent {
    pub(super) fn new(mut player: Player) -> Self {
        let (views, asked) = mpsc::channel::<View>();
        let (answer, answers) = mpsc::channel();
        let thread = thread::spawn(move || {
            for view in asked {
                if view.wanted() == Wanted::Nothing {
                    return player.game_over(&view);
                }
                let _ = answer.send(player.decide(&view));
            }
        });
        Self { views, answers, thread, is_thinking: false }
    }

    /// Asks for an input; or, when none is wanted, says that the game is over.
    pub(super) fn show(&mut self, view: View) {
        self.is_thinking |= view.wanted() != Wanted::Nothing;
        // If the thread has ended, `answer` says so.
        let _ = self.views.send(view);
    }

    /// Its input, if that is ready.
    pub(super) fn answer(&mut self) -> Result<Option<Input>> {
        match self.answers.try_recv() {
            Err(TryRecvError::Empty) => Ok(None),
            Ok(Some(input)) => {
                self.is_thinking = false;
                Ok(Some(input))
            }
            Ok(None) | Err(TryRecvError::Disconnected) => {
                Err(Problem::new("the opponent stopped without an answer").into())
            }
        }
    }

    /// Lets an idle player end properly. Nobody waits for one that is thinking: it ends with the
    /// process, as an outside bot's keeper sees to.
    pub(super) fn dismiss(self) {
        drop(self.views);
        if !self.is_thinking {
            let _ = self.thread.join();
        }
    }
}
