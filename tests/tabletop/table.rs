//! Small battles, and the arithmetic that they are held to.

use tickwright::{Id, Scenario, Shown, Simulation, Sweep, built_in_games};

/// It stands still, does nothing, and outlasts any test.
pub const POST: &str = "hp: 2000000000, armor: 15, speed: 0";

/// A battle of the teams `A` and `B`. Each creature is given as its fields and its place, and ids
/// are in this order.
pub struct Table {
    monsters: Vec<String>,
    teams: [Vec<String>; 2],
    pub tactics: &'static str,
}

impl Table {
    pub fn new() -> Self {
        Self { monsters: Vec::new(), teams: Default::default(), tactics: "Nearest" }
    }

    /// Two posts with these further fields, `feet` apart.
    pub fn posts(a: &str, b: &str, feet: i32) -> Self {
        Self::new().a(&format!("{POST}, {a}"), [0, 0, 0]).b(&format!("{POST}, {b}"), [feet, 0, 0])
    }

    pub fn a(self, fields: &str, at: [i32; 3]) -> Self {
        assert!(self.teams[1].is_empty());
        self.with(0, fields, at)
    }

    pub fn b(self, fields: &str, at: [i32; 3]) -> Self {
        self.with(1, fields, at)
    }

    fn with(mut self, team: usize, fields: &str, [x, y, z]: [i32; 3]) -> Self {
        let name = format!("M{}", self.monsters.len());
        self.monsters.push(format!("{name:?}: ({fields})"));
        self.teams[team].push(format!("(monster: {name:?}, count: 1, at: ({x}, {y}, {z}))"));
        self
    }

    pub fn text(&self, rounds: u32) -> String {
        let (monsters, tactics) = (self.monsters.join(",\n"), self.tactics);
        let [a, b] = self.teams.each_ref().map(|units| units.join(", "));
        format!(
            r#"Battle(rules: Tabletop, max_ticks: {rounds}, monsters: {{{monsters}}},
            teams: [(name: "A", tactics: {tactics}, units: [{a}]), (name: "B", units: [{b}])])"#
        )
    }

    pub fn load(&self, rounds: u32) -> Scenario {
        built_in_games().parse(&self.text(rounds), &[], &[]).unwrap()
    }

    pub fn play(&self, rounds: u32) -> Played {
        let mut simulation = Simulation::new(&self.load(rounds), 1).unwrap();
        simulation.run().unwrap();
        Played(simulation)
    }

    /// The sum of a metric over so many short battles.
    pub fn total(&self, metric: &str, rounds: u32, runs: u32) -> i64 {
        let mut played = self.play(rounds);
        let each = (0..runs.into()).map(|seed| {
            played.0.restart(seed);
            played.0.run().unwrap();
            played.metric(metric)
        });
        each.sum()
    }

    pub fn wins_of_a(&self, runs: u32) -> i64 {
        Sweep::new(&self.load(100), 0..runs.into()).run().unwrap().wins[0] as i64
    }
}

pub struct Played(pub Simulation);

impl Played {
    pub fn metric(&self, name: &str) -> i64 {
        match self.0.metrics().into_iter().find(|(known, _)| known == name) {
            Some((_, Shown::Int(number))) => number,
            other => panic!("{name} is {other:?}"),
        }
    }

    /// `None` for the dead.
    pub fn field(&self, id: u32, name: &str) -> Option<i64> {
        Some(self.0.snapshot().unwrap().entity(Id::new(id))?.get(name).unwrap().as_int().unwrap())
    }

    pub fn lost(&self, id: u32) -> i64 {
        self.field(id, "max_hp").unwrap() - self.field(id, "hp").unwrap()
    }
}

/// What one trial can come to: each amount with its chance. The rest of the time it is 0.
pub struct Odds(Vec<(f64, i64)>);

impl Odds {
    pub fn of(chance: f64, amount: i64) -> Self {
        Self(vec![(chance, amount)])
    }

    /// With this chance, what `amount` makes of a roll of one die.
    pub fn die(chance: f64, sides: u32, amount: impl Fn(i64) -> i64) -> Self {
        Self((1..=sides.into()).map(|face| (chance / f64::from(sides), amount(face))).collect())
    }

    pub fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The sum of so many trials must be within four standard deviations of its expectation.
    #[track_caller]
    pub fn assert_sum(&self, trials: u32, sum: i64) {
        let moment = |power| -> f64 {
            self.0.iter().map(|&(chance, amount)| chance * (amount as f64).powi(power)).sum()
        };
        let (trials, mean) = (f64::from(trials), moment(1));
        let margin = 4.0 * (trials * (moment(2) - mean * mean)).sqrt();
        assert_near(sum, trials * mean, margin);
    }
}

#[track_caller]
pub fn assert_near(found: i64, expected: f64, margin: f64) {
    assert!(margin <= expected.abs() / 7.0, "±{margin} of {expected} would prove little");
    assert!((found as f64 - expected).abs() <= margin, "{found} is not {expected} ± {margin}");
}

/// A weapon with `count` attacks, which deals 1 and has no critical hits.
pub fn tap(bonus: i32, count: usize) -> String {
    format!(r#"(name: "tap", bonuses: {:?}, damage: "1d1", multiplier: 1)"#, vec![bonus; count])
}
