//! A person plays Stratego: the front end of `play`.
//!
//! ```text
//! Desk (keys, mouse, screen) ── Bout (the session) ── Opponent (a player on its own thread)
//! ```
//!
//! The desk is only ever given the person's `View`, so no screen can show a hidden rank.

mod bout;
mod desk;
mod opponent;
mod screen;
mod setups;
#[cfg(test)]
mod tests;

use std::{path::PathBuf, sync::Arc, time::Duration};

use tickwright_core::{Dice, Problem, Result, Simulation};
use tickwright_stratego::{Colour, Stratego, Wanted, players};

use self::{bout::Bout, desk::Desk, opponent::Opponent};
use super::entrant::{Entrant, Seating, default_time_limit};
use crate::{
    console::note,
    play::{FrontEnd, Session, Sitting},
};

pub(crate) const FRONT_END: FrontEnd = FrontEnd::of::<Stratego>(|sitting| play(sitting, None))
    .taking(&["--side", "--against", "--setup"]);

const PERSON: &str = "human";
/// Who plays when nobody else is named, or can.
const STAND_IN: &str = "search";

/// `time_limit` is an outside bot's, for each answer.
pub(super) fn play(mut sitting: Sitting, time_limit: Option<Duration>) -> Result<Session> {
    let bout = seat(&mut sitting, time_limit, Sitting::begin)?;
    let bout = tickwright_render::run(bout, &sitting.host)?;
    if let Some(setup) = bout.unplayed_setup() {
        note(format!("Your setup, which `--setup` takes too: {setup}"));
    }
    bout.leave()
}

/// Checks all that the person asked for, and only then makes the replay and starts the opponent.
fn seat(
    sitting: &mut Sitting,
    time_limit: Option<Duration>,
    begin: fn(&mut Sitting) -> Result<Session>,
) -> Result<Bout> {
    let scenario = sitting.scenario.clone();
    let game = scenario.game::<Stratego>().expect("the front end is Stratego's");
    // A match's replay has its players as names.
    let player = |colour| game.player(colour).unwrap_or(game.name(colour));
    let usual = Colour::ALL.into_iter().find(|&colour| player(colour) == PERSON);
    let chosen = sitting.side()?.map(|side| Colour::ALL[side as usize]);
    let own = chosen.or(usual).unwrap_or(Colour::Red);
    if let Some(usual) = usual.filter(|_| sitting.ticks() > 0 && player(own) != PERSON) {
        let message =
            format!("you began this game as {usual}, and {own}'s ranks are hidden from you");
        let problem = Problem::new(message).in_file(sitting.file.display());
        return Err(problem.with_help("leave out `--side`".to_owned()).into());
    }
    // Changing sides changes seats with the opponent.
    let rival = if player(own.opponent()) == PERSON { own } else { own.opponent() };
    let Rival { spec, folder, notice } = Rival::choose(sitting, player(rival), game.player(rival));
    let entrant = Entrant::find(&spec, &folder)?;
    match entrant {
        Entrant::Human => {
            return Err(
                Problem::new("two people at one screen would see each other's ranks").into()
            );
        }
        Entrant::BuiltIn(_) => {}
        _ if sitting.ticks() == 0 => {}
        _ => {
            let message =
                format!("`{spec}` cannot take over: an outside bot must see a game from its start");
            let help = format!("name a built-in player: {}", players::NAMES.join(", "));
            return Err(Problem::new(message).with_help(help).into());
        }
    }

    let start = bout::view_of(&Simulation::new(&scenario, 0)?, own);
    let rules = *start.rules();
    let setup = match &sitting.choices.setup {
        Some(_) if sitting.ticks() > 0 || start.wanted() != Wanted::Setup => {
            return Err(Problem::new(format!(
                "`--setup` comes too late: {own} has set up already"
            ))
            .into());
        }
        path => path.as_deref().map(|path| setups::load(path, rules.army)).transpose()?,
    };

    let specs = Colour::ALL.map(|colour| if colour == own { PERSON } else { &spec });
    for colour in Colour::ALL {
        remember(sitting, game, colour, specs[colour.index()])?;
    }
    let mut dice = Dice::from_seed(sitting.seed ^ sitting.ticks().rotate_left(32));
    let [rival_seed, desk_seed] = [(); 2].map(|()| u64::from(dice.below(u32::MAX)));
    let time_limit = time_limit.map_or_else(default_time_limit, Ok)?;
    let session = begin(sitting)?;
    let player = entrant.start(&Seating {
        rules: &rules,
        seed: rival_seed,
        names: specs,
        folder: &folder,
        time_limit,
        log: None,
        own_name: Arc::default(),
    })?;
    let game = sitting.scenario.game::<Stratego>().expect("the game is the same");
    let names = Colour::ALL.map(|colour| match game.name(colour) {
        _ if colour == own => "you".to_owned(),
        name => name.to_owned(),
    });
    let mut earlier = Vec::new();
    sitting.recall(|simulation| {
        desk::list_turns(&mut earlier, &bout::view_of(simulation, own));
    })?;
    let view = bout::view_of(session.simulation(), own);
    let mut desk = Desk::new(view, earlier, names, session.path(), desk_seed);
    setup.into_iter().for_each(|setup| desk.arrange(setup));
    desk.notice = notice;
    Ok(Bout::new(session, desk, Opponent::new(player)))
}

struct Rival {
    spec: String,
    /// What a path in `spec` is relative to.
    folder: PathBuf,
    /// Why it is not the one that the file names.
    notice: Option<String>,
}

impl Rival {
    /// `known_as` is what the file calls the opponent, and `player` what it would start.
    fn choose(sitting: &Sitting, known_as: &str, player: Option<&str>) -> Self {
        let plain =
            |spec: &str| Self { spec: spec.to_owned(), folder: PathBuf::new(), notice: None };
        match (&sitting.choices.against, player) {
            (Some(spec), _) => plain(spec),
            _ if players::built_in(known_as, 0).is_ok() => plain(known_as),
            (None, Some(spec)) if spec != PERSON && !sitting.is_resumed() => {
                Self { folder: sitting.folder().to_owned(), ..plain(spec) }
            }
            // A replay never starts a program.
            _ if sitting.is_resumed() && known_as.contains(':') => {
                let notice =
                    format!("{STAND_IN} takes over from {known_as}, whose memory is gone.");
                Self { notice: Some(notice), ..plain(STAND_IN) }
            }
            _ => plain(STAND_IN),
        }
    }
}

/// Writes a side's player into the scenario, so that a resumed game seats everyone as before.
fn remember(sitting: &mut Sitting, game: &Stratego, colour: Colour, spec: &str) -> Result<()> {
    let (old, name) = (game.player(colour), game.name(colour));
    if old == Some(spec) {
        return Ok(());
    }
    if name != old.unwrap_or(colour.name()) && name != spec {
        sitting.set(&format!("{colour}.name={spec:?}"))?;
    }
    // The scenario may not mention this side at all.
    (sitting.set(&format!("{colour}.player={spec:?}")))
        .or_else(|_| sitting.set(&format!("{colour}=(player: {spec:?})")))
}
