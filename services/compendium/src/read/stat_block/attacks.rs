//! Melee and Ranged lines, such as `+5 greatsword +35/+30 (3d6+18/19-20) or 2 slams +30 (2d8+13)`.

use super::Unread;
use crate::{
    model::{Attack, Rider},
    read::text::{has_word, leading, leading_dice, leading_feet, outside_brackets, split, tidy},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token<'a> {
    Word(&'a str),
    /// What a pair of brackets holds.
    Brackets(&'a str),
    Comma,
}

use Token::{Brackets, Comma, Word};

fn tokens(text: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    let mut is_open = false;
    for (at, character) in outside_brackets(text).chain([(text.len(), ' ')]) {
        let piece = &text[start.min(at)..at];
        match character {
            _ if is_open => tokens.push(Brackets(piece)),
            // A name may be run together with its bonus.
            '+' if piece.ends_with(char::is_alphabetic) => {
                tokens.push(Word(piece));
                start = at;
                continue;
            }
            ' ' | ',' | ';' | '(' | '[' | ')' | ']' => {
                tokens.extend((!matches!(piece, "" | ".")).then_some(Word(piece)));
                tokens.extend(matches!(character, ',' | ';').then_some(Comma));
            }
            _ => continue,
        }
        (start, is_open) = (at + 1, matches!(character, '(' | '['));
    }
    tokens
}

/// Words that only look like `or` and another.
const OR_WORDS: [&str; 16] = [
    "oracle",
    "oral",
    "orange",
    "orb",
    "orc",
    "orchid",
    "orcish",
    "ordinary",
    "ore",
    "oread",
    "organ",
    "organic",
    "orichalcum",
    "ornamental",
    "ornate",
    "orphan",
];

/// Parts `or2 claws` and `orspear`. Before a letter, only where a joining word is due: right after
/// the damage of another attack.
fn unglued(tokens: Vec<Token<'_>>) -> Vec<Token<'_>> {
    let mut parted = Vec::new();
    for token in tokens {
        let is_due = matches!(parted.last(), Some(Brackets(_)));
        let halves = ["or", "and", "plus"].into_iter().find_map(|joint| {
            let Word(word) = token else { return None };
            let rest = word.strip_prefix(joint)?;
            let stem = word.split(['-', '\'']).next()?.trim_end_matches('s');
            let is_glued = rest.starts_with(char::is_numeric)
                || (is_due && rest.starts_with(char::is_alphabetic) && !OR_WORDS.contains(&stem));
            is_glued.then_some([Word(joint), Word(rest)])
        });
        match halves {
            Some(halves) => parted.extend(halves),
            None => parted.push(token),
        }
    }
    parted
}

/// Reads `+35/+30/+25`.
fn bonuses(word: &str) -> Option<Vec<i32>> {
    word.starts_with(['+', '-']).then_some(())?;
    word.trim_end_matches(['.', '*']).split('/').map(|bonus| bonus.parse().ok()).collect()
}

fn is_manner(word: &str) -> bool {
    ["melee", "ranged", "touch", "incorporeal"].iter().any(|it| it.eq_ignore_ascii_case(word))
}

pub(super) fn read(text: &str, unread: &mut Unread) -> Vec<Attack> {
    let text = text.replace("/ ", "/").replace("+ ", "+");
    let tokens = unglued(tokens(&text));
    let (mut attacks, mut alternative, mut rest) = (Vec::<Attack>::new(), 0, &tokens[..]);
    while let [first, others @ ..] = rest {
        match first {
            Word("or") => alternative = attacks.last().map_or(0, |last| last.alternative + 1),
            Comma | Word("and" | "-" | "—" | "none") => {}
            _ => {
                let before = rest;
                let (attack, is_sound) = one(&mut rest);
                unread.extend((!is_sound).then(|| written(&before[..before.len() - rest.len()])));
                if attack.damage.is_some() || !attack.bonuses.is_empty() || is_sound {
                    attacks.push(Attack { alternative, ..attack });
                }
                continue;
            }
        }
        rest = others;
    }
    attacks
}

/// Whether a text has a bonus with dice after it, as in `bite +4 (1d6)`.
pub(super) fn has_one(text: &str) -> bool {
    tokens(text).windows(2).any(|pair| {
        matches!(pair, [Word(word), Brackets(damage)] if bonuses(word).is_some() && is_dice(damage))
    })
}

fn written(tokens: &[Token]) -> String {
    let each = tokens.iter().map(|token| match token {
        Word(word) => (*word).to_owned(),
        Brackets(inside) => format!("({inside})"),
        Comma => ",".to_owned(),
    });
    each.collect::<Vec<_>>().join(" ")
}

/// Takes one attack, and at least one token. False if it is not printed as attacks are.
fn one(rest: &mut &[Token]) -> (Attack, bool) {
    let mut attack = Attack { count: 1, threat: 20, multiplier: 2, ..Attack::default() };
    let mut is_sound = true;
    if let [Word(count), others @ ..] = rest
        && !count.starts_with('+')
        && let Ok(count) = count.parse()
    {
        (attack.count, *rest) = (count, others);
    }
    let start = *rest;
    // A number of attacks that is rolled stays in the name.
    if let [Word(count), Word(next), ..] = rest
        && is_dice(count)
        && bonuses(next).is_none()
    {
        (is_sound, *rest) = (false, &rest[1..]);
    }
    take_name(rest, &mut attack);
    // A star points to a footnote.
    attack.name = written(&start[..start.len() - rest.len()]).replace('*', "");
    if let [Word(word), others @ ..] = rest
        && let Some(bonuses) = bonuses(word)
    {
        (attack.bonuses, *rest) = (bonuses, others);
    }
    while let [Word(word), others @ ..] = rest {
        if is_manner(word) {
            attack.touch |= word.eq_ignore_ascii_case("touch");
        } else if word.parse::<u32>().is_ok() && matches!(others, [Brackets(_), ..]) {
            is_sound = false;
        } else {
            break;
        }
        *rest = others;
    }
    match rest {
        [Brackets(damage), others @ ..] => {
            is_sound &= read_damage(&mut attack, damage);
            *rest = others;
        }
        [Word(damage), others @ ..] if is_dice(damage) => {
            is_sound &= read_damage(&mut attack, damage);
            *rest = others;
        }
        _ => {}
    }
    if let [Word("plus"), others @ ..] = rest {
        let length = others.iter().take_while(|token| !matches!(token, Comma | Word("or"))).count();
        attack.riders.push(rider(&written(&others[..length]).to_lowercase()));
        *rest = &others[length..];
    }
    if attack.name.is_empty() && attack.touch {
        attack.name = "touch".into();
    }
    // A ghost touch weapon strikes ghosts, and has armour to get through like any other.
    let name = attack.name.to_lowercase().replace("ghost touch ", "");
    attack.touch |= ["touch", "touches", "incorporeal"].iter().any(|word| has_word(&name, word));
    let always_hits = has_word(&attack.name, "swarm") || has_word(&attack.name, "troop");
    is_sound &= !attack.name.is_empty() && (always_hits || !attack.bonuses.is_empty());
    (attack, is_sound)
}

/// Passes over all that comes before the attack's bonus, or before its damage if it has none.
fn take_name(rest: &mut &[Token], attack: &mut Attack) {
    loop {
        match rest {
            // A weapon's own bonus has the weapon after it.
            [Word(word), Word(next), ..]
                if bonuses(word).is_some()
                    && next.starts_with(char::is_alphabetic)
                    && !is_manner(next)
                    && !matches!(*next, "or" | "and" | "plus") =>
            {
                attack.enhancement = leading(word).map_or(0, |(bonus, _)| bonus);
            }
            [Word(word), ..] if bonuses(word).is_none() && !is_dice(word) => {}
            [Brackets(_), Word(next), ..] if bonuses(next).is_some() => {}
            _ => return,
        }
        *rest = &rest[1..];
    }
}

fn is_dice(word: &str) -> bool {
    leading_dice(word).is_some_and(|(dice, _)| dice.count > 0)
}

/// Reads `1d6+5/19-20/x3 plus 1d6 fire and grab`. False if numbers are left that mean nothing.
fn read_damage(attack: &mut Attack, text: &str) -> bool {
    let text = take_critical(attack, &text.to_lowercase());
    let mut is_sound = true;
    let mut is_first = true;
    for (position, clause) in split(&text, &[" plus "]).into_iter().enumerate() {
        for part in split(clause, &[",", ";", " and ", "/"]) {
            let Rider { dice, mut effect } = rider(part);
            let is_kind = ["or ", "half ", "bludgeoning", "piercing", "slashing"]
                .iter()
                .any(|start| part.starts_with(start));
            if std::mem::take(&mut is_first) && dice.is_some() {
                // `1d6+4+1d6 cold` has a sign for `plus`.
                if let Some(extra) = effect.strip_prefix('+').map(rider)
                    && extra.dice.is_some_and(|dice| dice.count > 0 && dice.bonus == 0)
                {
                    attack.riders.push(extra);
                    effect.clear();
                }
                is_sound &= !effect.contains(|character: char| character.is_ascii_digit());
                (attack.damage, attack.damage_kind) =
                    (dice, Some(effect).filter(|e| !e.is_empty()));
            } else if let Some(kind) =
                attack.damage_kind.as_mut().filter(|_| is_kind && position == 0)
            {
                kind.extend([", ", part]);
            } else if let Some(length) =
                part.strip_prefix("range ").filter(|rest| rest.starts_with(char::is_numeric))
            {
                attack.range = leading_feet(length).map(|(feet, _)| feet);
                is_sound &= attack.range.is_some();
            } else {
                attack.riders.push(Rider { dice, effect });
            }
        }
    }
    is_sound
}

fn rider(text: &str) -> Rider {
    let text = text.strip_prefix("and ").unwrap_or(text);
    let (dice, effect) = leading_dice(text).map_or((None, text), |(dice, rest)| (Some(dice), rest));
    let effect = effect.strip_prefix("points of ").unwrap_or(effect);
    let effect = effect.strip_suffix("damage").filter(|_| dice.is_some()).unwrap_or(effect);
    Rider { dice, effect: tidy(effect).to_owned() }
}

/// The text without its threat range and multiplier, which may stand anywhere after the dice.
fn take_critical(attack: &mut Attack, text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['/', ' ']) {
        kept.push_str(&rest[..at]);
        let after = &rest[at + 1..];
        let threat = leading::<u32>(after).filter(|(lowest, _)| (2..=20).contains(lowest));
        let threat = threat.and_then(|(lowest, end)| {
            Some((lowest, end.trim_start().strip_prefix('-')?.trim_start().strip_prefix("20")?))
        });
        if let Some((lowest, end)) = threat {
            (attack.threat, rest) = (lowest, end);
        } else if let Some((multiplier, end)) = after.strip_prefix('x').and_then(leading) {
            (attack.multiplier, rest) = (multiplier, end);
        } else {
            kept.push_str(&rest[at..=at]);
            rest = after;
            continue;
        }
        if rest.starts_with(char::is_alphabetic) {
            kept.push(' ');
        }
    }
    kept + rest
}
