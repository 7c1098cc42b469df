//! Reads a scenario's `expect`. Its conditions are only text here: they are checked by those who
//! run them, as that takes a simulation.

use std::{collections::BTreeSet, ops::Range};

use super::{Loader, outline::Node, reading::options};
use crate::{
    Problem,
    expect::{Case, Claim, Inputs, Portrait, Quote, When, WinRate},
    text::{seed_range, suggest},
};

const KEYS: [&str; 15] = [
    "name",
    "set",
    "seed",
    "seeds",
    "stop_at",
    "inputs",
    "winner",
    "draw",
    "end",
    "at",
    "always",
    "never",
    "eventually",
    "win_rate",
    "snapshot",
];

pub(super) fn cases(loader: &mut Loader, sides: &[String]) -> Vec<Case> {
    let found = loader.root.follow(&loader.text, "expect");
    let mut reader = Reader { text: &loader.text, sides, faults: Vec::new() };
    let node = found.node.unwrapped();
    let nodes = match node.bracket(reader.text) {
        _ if !found.rest.is_empty() || reader.written(node) == "None" => Vec::new(),
        Some(b'[') => node.items.iter().collect(),
        _ => vec![node],
    };
    let (mut cases, mut slugs) = (Vec::new(), BTreeSet::new());
    for (number, node) in (1..).zip(&nodes) {
        let mut case = reader.case(node);
        if case.name.is_empty() && nodes.len() > 1 {
            case.name = format!("case {number}");
        }
        if !slugs.insert(case.slug()) {
            reader.refuse(node, format!("another case is also called `{}`", case.name));
        }
        cases.push(case);
    }
    for (span, problem) in reader.faults {
        loader.report_at(span, problem);
    }
    cases
}

struct Reader<'t> {
    text: &'t str,
    sides: &'t [String],
    faults: Vec<(Range<usize>, Problem)>,
}

impl<'t> Reader<'t> {
    fn written(&self, node: &Node) -> &'t str {
        &self.text[node.span.clone()]
    }

    fn refuse(&mut self, node: &Node, message: impl Into<String>) {
        self.faults.push((node.headline(), Problem::new(message)));
    }

    fn value<T: serde::de::DeserializeOwned>(&mut self, node: &Node, expected: &str) -> Option<T> {
        let value = options().from_str::<Option<T>>(self.written(node)).ok().flatten();
        if value.is_none() {
            self.refuse(node, format!("expected {expected}"));
        }
        value
    }

    fn quote(&mut self, node: &Node) -> Option<Quote> {
        Some(Quote { text: self.value(node, "text in double quotes")?, span: node.span.clone() })
    }

    /// One text, or a list of them.
    fn quotes(&mut self, node: &Node) -> Vec<Quote> {
        let is_list = node.bracket(self.text) == Some(b'[');
        let nodes = if is_list { &node.items[..] } else { std::slice::from_ref(node) };
        nodes.iter().filter_map(|node| self.quote(node)).collect()
    }

    fn texts(&mut self, node: &Node) -> Vec<String> {
        self.quotes(node).into_iter().map(|quote| quote.text).collect()
    }

    fn entries<'n>(&mut self, node: &'n Node, example: &str) -> Vec<(String, &'n Node)> {
        let keyed = |item: &'n Node| Some((item.key_text(self.text)?.into_owned(), item));
        let entries: Option<Vec<_>> = node.items.iter().map(keyed).collect();
        entries.filter(|_| node.open.is_some()).unwrap_or_else(|| {
            self.refuse(node, format!("expected names and values, as in `{example}`"));
            Vec::new()
        })
    }

    fn case(&mut self, node: &Node) -> Case {
        let mut case = Case { span: node.headline(), ..Case::default() };
        for (key, value) in self.entries(node, "(winner: \"Orcs\", always: \"all(hp > 0)\")") {
            self.field(&mut case, &key.to_ascii_lowercase(), value);
        }
        let is_late = |claim: &&Claim| matches!(claim.when, When::At(at) if Some(at) > case.stop_at.or(Some(u64::MAX)));
        for claim in case.claims.iter().filter(is_late) {
            let problem = Problem::new("this tick comes after `stop_at`");
            self.faults.push((claim.condition.span.clone(), problem));
        }
        let has_many_seeds = case.seeds.as_ref().is_some_and(|seeds| seeds.end - seeds.start > 1);
        if let Some(rate) = case.win_rates.first().filter(|_| !has_many_seeds) {
            let problem = Problem::new("a win rate needs `seeds`")
                .with_help("add `seeds: \"0..1000\"`".to_owned());
            self.faults.push((rate.span.clone(), problem));
        }
        case
    }

    fn field(&mut self, case: &mut Case, key: &str, node: &Node) -> Option<()> {
        let mut claim = |when, conditions: Vec<Quote>| {
            case.claims.extend(conditions.into_iter().map(|condition| Claim { when, condition }))
        };
        let stated = |text: String| vec![Quote { text, span: node.span.clone() }];
        let key_span = node.key.clone().unwrap_or_default();
        match key {
            "seed" | "seeds" if case.seeds.is_some() => {
                self.faults.push((key_span, Problem::new("give `seed` or `seeds`, not both")))
            }
            "name" => case.name = self.quote(node)?.text,
            "set" => case.overrides = self.texts(node),
            "seed" | "seeds" => case.seeds = self.seeds(node),
            "stop_at" => case.stop_at = Some(self.value(node, "a tick")?),
            "inputs" if node.open.is_some() => case.inputs = Some(Inputs::Listed(self.texts(node))),
            "inputs" => case.inputs = Some(Inputs::File(self.quote(node)?.text)),
            "winner" if self.written(node) == "None" => claim(When::End, stated("draw".into())),
            "winner" => {
                let Quote { text, span } = self.quote(node)?;
                self.side(&text, span)?;
                let escaped = text.replace('\\', "\\\\").replace('"', "\\\"");
                claim(When::End, stated(format!("winner == \"{escaped}\"")));
            }
            "draw" => {
                let is_draw = self.value(node, "`true` or `false`")?;
                claim(When::End, stated(if is_draw { "draw" } else { "!draw" }.to_owned()));
            }
            "end" => claim(When::End, self.quotes(node)),
            "always" => claim(When::Always, self.quotes(node)),
            "never" => claim(When::Never, self.quotes(node)),
            "eventually" => claim(When::Eventually, self.quotes(node)),
            "at" => {
                for (tick, item) in self.entries(node, "{5: \"count() > 3\"}") {
                    match tick.replace('_', "").parse() {
                        Ok(tick) => claim(When::At(tick), self.quotes(item)),
                        Err(_) => {
                            self.faults.push((item.key.clone()?, Problem::new("expected a tick")))
                        }
                    }
                }
            }
            "win_rate" => {
                for (side, item) in self.entries(node, "{\"Orcs\": (0.4, 0.6)}") {
                    case.win_rates.extend(self.win_rate(side, item));
                }
            }
            "snapshot" => case.portrait = self.portrait(node),
            _ => {
                let problem = Problem::new(format!("unknown field `{key}`"));
                self.faults.push((key_span, problem.with_help(suggest(key, KEYS))));
            }
        }
        Some(())
    }

    /// A number, `"A..B"` with or without its quotes, or `(A, B)`.
    fn seeds(&mut self, node: &Node) -> Option<Range<u64>> {
        let written = self.written(node).trim_matches('"');
        let one =
            || options().from_str(written).ok().and_then(|at: u64| Some(at..at.checked_add(1)?));
        let pair = || options().from_str(written).ok().map(|(start, end): (u64, u64)| start..end);
        let seeds =
            seed_range(written).or_else(one).or_else(pair).filter(|seeds| !seeds.is_empty());
        if seeds.is_none() {
            self.refuse(
                node,
                "expected a seed, or seeds as in \"0..1000\", which stops before 1000",
            );
        }
        seeds
    }

    fn side(&mut self, name: &str, span: Range<usize>) -> Option<()> {
        if self.sides.iter().any(|side| side == name) {
            return Some(());
        }
        let help = suggest(name, self.sides.iter().map(String::as_str));
        self.faults
            .push((span, Problem::new(format!("no side is called `{name}`")).with_help(help)));
        None
    }

    fn win_rate(&mut self, side: String, node: &Node) -> Option<WinRate> {
        self.side(&side, node.key.clone()?)?;
        let rate = |item: &Node| self.written(item).parse::<f64>().ok();
        match Vec::from_iter(node.items.iter().map(rate))[..] {
            [Some(low), Some(high)] if 0.0 <= low && low <= high && high <= 1.0 => {
                Some(WinRate { side, range: low..=high, span: node.span.clone() })
            }
            _ => {
                self.refuse(node, "expected the least and the most, from 0 to 1, as in (0.4, 0.6)");
                None
            }
        }
    }

    fn portrait(&mut self, node: &Node) -> Option<(Portrait, Range<usize>)> {
        let portrait = match &*self.written(node).trim_matches('"').to_ascii_lowercase() {
            "true" | "log" => Portrait::Log,
            "state" => Portrait::State,
            "false" | "none" => return None,
            _ => {
                self.refuse(node, "expected `Log` or `State`");
                return None;
            }
        };
        Some((portrait, node.span.clone()))
    }
}
