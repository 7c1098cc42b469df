//! A small world to tell stories in.

use tickwright::{
    Result, Scenario, Simulation, built_in_games,
    quest::{Quest, View},
};

/// A hall of 5 by 3 with a mat that leads right, through its wall, to a yard.
pub const WORLD: [(&str, &str); 6] = [
    (
        "colours.csv",
        "index,name,rgb,meaning,says\n0,floor,#c0c0c0,floor,\n1,wall,#303030,wall,\n2,mat,#ff0000,floor,\n3,sign,#ffffff,lamp,\"Hello, you.\"\n",
    ),
    ("maps.csv", "name,title,light\nhall,The hall,indoors\nyard,The yard,outdoors\n"),
    ("maps/hall.csv", "0,0,0,2,1\n0,0,0,1,1\n3,-1,0,0,0\n"),
    ("maps/yard.csv", "0,0,0,0,0,0\n0,0,0,0,0,0\n"),
    ("teleports.csv", "colour,direction,map,x,y\nmat,right,yard,1,1\n"),
    ("places.csv", "name,map,x,y\nstart,hall,0,0\n"),
];

/// `fields` are the story's, and `changed` replaces files of [`WORLD`].
pub fn load(fields: &str, changed: &[(&str, &str)]) -> Result<Scenario> {
    let files: Vec<_> =
        WORLD.iter().chain(changed).map(|(name, text)| (*name, text.as_bytes())).collect();
    built_in_games().parse(&format!("Quest(title: \"Test\", world: \".\",\n{fields})"), &files, &[])
}

pub struct Play(pub Simulation);

impl Play {
    pub fn new(fields: &str) -> Self {
        Self::of(&load(fields, &[]).unwrap())
    }

    pub fn of(scenario: &Scenario) -> Self {
        Self(Simulation::new(scenario, 1).unwrap())
    }

    /// Plays inputs that are separated by commas, each wait to its end.
    #[track_caller]
    pub fn go(&mut self, inputs: &str) -> View {
        for input in inputs.split(", ") {
            assert!(self.0.step_with(&[input]).unwrap(), "the quest was over before `{input}`");
            while self.0.seats_to_move().is_empty() && self.0.step_with(&[]).unwrap() {}
        }
        self.0.scenario().game::<Quest>().unwrap().show(self.0.world())
    }

    /// Where the hero is after the inputs, as `map:x,y`.
    #[track_caller]
    pub fn walk(&mut self, inputs: &str) -> String {
        self.go(inputs);
        let metrics = self.0.metrics();
        format!("{}:{},{}", metrics[0].1, metrics[1].1, metrics[2].1)
    }
}
