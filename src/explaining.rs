//! Explanations and divergences, as text and as JSON.

use serde_json::{Value, json};
use tickwright_core::{
    Contrast, Difference, Effect, Explanation, Id, Level, Panic, Reason, Replay, Roll, Verdict,
};

use crate::{
    console::{Console, counted},
    failure::Fallible,
};

/// Of the fields that differ in a tick, this many have their causes told in text.
const CONTRASTS_TOLD_MAX: usize = 4;

/// What a verdict calls its two runs.
pub(crate) const VERDICT_KEYS: [&str; 2] = ["recorded", "now"];

/// A number, or the string `world`: what `--entity` takes.
pub(crate) fn id_json(id: Id) -> Value {
    if id == Id::WORLD { id.to_string().into() } else { id.number().into() }
}

pub(crate) fn explanation_json(explanation: &Explanation) -> Value {
    let Explanation { tick, entity, title, field, before, after, causes, misses, origin, .. } =
        explanation;
    json!({
        "tick": tick,
        "entity": id_json(*entity),
        "title": title,
        "field": field,
        "before": before,
        "after": after,
        "causes": Value::from_iter(causes.iter().map(reason_json)),
        "misses": Value::from_iter(misses.iter().map(reason_json)),
        "origin": origin,
    })
}

fn reason_json(reason: &Reason) -> Value {
    let roll = |Roll { sides, value }: &Roll| json!({ "sides": sides, "value": value });
    let mut value = json!({
        "source": id_json(reason.source),
        "source_title": reason.source_title,
        "skill": reason.skill,
        "target": reason.target.map(id_json),
        "rolls": Value::from_iter(reason.rolls.iter().map(roll)),
        "notes": Value::from_iter(reason.notes.iter().map(|(name, number)| (name.as_str(), *number))),
        "intent": reason.intent,
        "edge": reason.edge,
    });
    match &reason.effect {
        Effect::Delta(delta) => value["delta"] = json!(delta),
        Effect::Value(written) => value["value"] = json!(written),
        _ => {}
    }
    value
}

pub(crate) fn panic_json(panic: &Panic) -> Value {
    let Panic { seed, tick, message, location, .. } = panic;
    json!({ "seed": seed, "tick": tick, "message": message, "location": location })
}

/// `keys` are those of the left and the right value.
pub(crate) fn difference_json(difference: &Difference, keys: [&str; 2]) -> Value {
    let Difference { entity, name, field, left, right, .. } = difference;
    json!({ "entity": id_json(*entity), "name": name, "field": field, keys[0]: left, keys[1]: right })
}

pub(crate) fn contrasts_json(contrasts: &[Contrast], keys: [&str; 2]) -> Value {
    let describe = |Contrast { left, right, .. }: &Contrast| {
        json!({
            "entity": id_json(left.entity),
            "field": left.field,
            keys[0]: explanation_json(left),
            keys[1]: explanation_json(right),
        })
    };
    contrasts.iter().map(describe).collect()
}

/// ``Solar #0, `hp` `` or ``world, `core.4` ``.
pub(crate) fn subject(Difference { entity, name, field, .. }: &Difference) -> String {
    match *entity {
        Id::WORLD => format!("world, `{field}`"),
        _ => format!("{name} #{entity}, `{field}`"),
    }
}

/// `labels` name the left and the right run.
pub(crate) fn contrast_lines(contrasts: &[Contrast], labels: [&str; 2]) -> Vec<String> {
    let mut lines = Vec::new();
    for Contrast { left, right, .. } in contrasts.iter().take(CONTRASTS_TOLD_MAX) {
        for (label, side) in labels.into_iter().zip([left, right]) {
            lines.push(format!("{label}: {}", side.headline()));
            lines.extend(side.lines().into_iter().map(|line| format!("  {line}")));
        }
    }
    if contrasts.len() > CONTRASTS_TOLD_MAX {
        let more = contrasts.len() - CONTRASTS_TOLD_MAX;
        lines.push(format!("`why` or `--json` gives the causes of {more} more"));
    }
    lines
}

pub(crate) fn print_indented(lines: &[String], console: &mut Console) -> Fallible {
    lines.iter().try_for_each(|line| console.line(format!("  {line}")))
}

/// What `verify` prints: the verdict, and then what explains it.
pub fn verdict_lines(replay: &Replay, verdict: &Verdict) -> Vec<String> {
    let Some(divergence) = &verdict.divergence else {
        let (ticks, cut) = (counted(replay.ticks(), "tick"), !replay.is_complete());
        return vec![match (&verdict.panic, replay.panic()) {
            (Some(panic), _) => format!("still ends in a {panic}"),
            (None, Some(panic)) if panic.is_between_ticks() => format!(
                "ok, {ticks}; if its panic was a player's, only `run` can tell whether that is mended"
            ),
            (None, Some(_)) => format!("ok, {ticks}; the panic that ended it does not come again"),
            (None, None) => format!("ok, {ticks}{}", if cut { " (cut short)" } else { "" }),
        }];
    };
    let mut lines = vec![divergence.to_string()];
    lines.extend(
        divergence
            .differences
            .iter()
            .skip(1)
            .map(|one| format!("also {} was {}, and is now {}", subject(one), one.left, one.right)),
    );
    lines.extend(verdict.panic.iter().map(ToString::to_string));
    lines.extend(contrast_lines(&divergence.causes, VERDICT_KEYS));
    let header = replay.header();
    if divergence.differences.is_empty() && header.level == Level::Inputs {
        lines.push("only a replay of level `full` can name the entity and the field".to_owned());
    }
    if header.rules_version != verdict.rules_version {
        let (game, then, now) = (&header.game, header.rules_version, verdict.rules_version);
        lines.push(format!(
            "it was recorded under {game} rules version {then}, and this build has version {now}"
        ));
    }
    lines
}
