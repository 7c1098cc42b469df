//! Bots that are other people's programs. Each plays one seat of one game in processes of its own:
//!
//! ```text
//! host ── keeper ── a UCC bot, or our plugin server ── whatever that starts
//! ```
//!
//! Whatever a bot does wrong becomes an [`Input`], so its games verify without it.

mod chatter;
pub(super) mod keeper;
#[cfg(target_os = "linux")]
mod pinning;
mod plugin;
pub(super) mod plugin_server;
mod process;
mod ucc_bot;

use std::path::Path;

use tickwright_core::{Controller, Result};
use tickwright_stratego::{Fault, Input, Player, Stratego, Turn, View, Wanted};

use super::entrant::Seating;

pub(super) fn start_plugin(file: &Path, seating: &Seating) -> Result<Player> {
    Ok(Hosted::player(plugin::Plugin::start(file, seating)?))
}

pub(super) fn start_ucc(command: &[String], seating: &Seating) -> Result<Player> {
    Ok(Hosted::player(ucc_bot::UccBot::start(command, seating)?))
}

/// What costs a bot the game under any rules.
struct Offence {
    fault: Fault,
    reason: String,
}

impl Offence {
    fn new(fault: Fault, reason: impl Into<String>) -> Self {
        Self { fault, reason: reason.into() }
    }
}

/// The start of a bot's line, for a reason.
fn quoted(line: &str) -> String {
    const CHARS_MAX: usize = 40;
    let rest = if line.chars().count() > CHARS_MAX { "..." } else { "" };
    format!("`{line:.CHARS_MAX$}{rest}`")
}

/// One way of talking to a bot.
trait Bot: Send + 'static {
    /// Begins the game, and asks for a setup.
    fn set_up(&mut self, view: &View) -> Result<Input, Offence>;

    /// Reports a turn of either side.
    fn tell(&mut self, turn: Turn, view: &View) -> Result<(), Offence>;

    fn choose(&mut self, view: &View) -> Result<Input, Offence>;

    /// Says that the game is over, and lets the bot end by itself.
    fn finish(&mut self, view: &View) -> Result<(), Offence>;
}

struct Hosted<B> {
    /// Dropping it ends its processes.
    bot: Option<B>,
    has_begun: bool,
    turns_told: u32,
}

impl<B: Bot> Hosted<B> {
    fn player(bot: B) -> Player {
        Box::new(Self { bot: Some(bot), has_begun: false, turns_told: 0 })
    }

    fn ask(&mut self, bot: &mut B, view: &View) -> Result<Input, Offence> {
        if !std::mem::replace(&mut self.has_begun, true) {
            // Neither protocol can skip the setup, so it is asked for even if a scenario gives one.
            let setup = bot.set_up(view)?;
            if view.wanted() == Wanted::Setup {
                return Ok(setup);
            }
        }
        self.catch_up(bot, view)?;
        bot.choose(view)
    }

    fn catch_up(&mut self, bot: &mut B, view: &View) -> Result<(), Offence> {
        let told = std::mem::replace(&mut self.turns_told, view.turns());
        view.last_turns()
            .filter(|turn| turn.number > told)
            .try_for_each(|turn| bot.tell(turn, view))
    }
}

impl<B: Bot> Controller<Stratego> for Hosted<B> {
    fn decide(&mut self, view: &View) -> Option<Input> {
        let mut bot = self.bot.take()?;
        match self.ask(&mut bot, view) {
            Ok(input) => {
                self.bot = Some(bot);
                Some(input)
            }
            Err(Offence { fault, reason }) => Some(Input::forfeit(fault, reason)),
        }
    }

    fn game_over(&mut self, view: &View) {
        if let Some(mut bot) = self.bot.take().filter(|_| self.has_begun) {
            // The result stands, whatever the bot does now.
            let _ = self.catch_up(&mut bot, view).and_then(|()| bot.finish(view));
        }
    }
}
