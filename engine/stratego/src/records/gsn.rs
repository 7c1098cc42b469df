//! `.gsn`, the Gravon server's older text form.

use tickwright_core::Problem;

use super::{Line, Record, gravon};
use crate::Rules;

pub(super) fn read(text: &str) -> Result<Record, Problem> {
    let mut record = Record::new(Rules::GRAVON);
    let mut lines = Line::all(text).skip(1);
    let kind = lines.next().ok_or_else(|| Problem::new("the file ends before its `type` line"))?;
    let variant = match kind
        .text
        .to_ascii_lowercase()
        .strip_prefix("type")
        .and_then(|rest| rest.chars().last())
    {
        Some('0') => "classic",
        Some('1') => "barrage",
        Some('2') => "free",
        Some('3') => "ultimate lightning",
        _ => return Err(kind.fault("expected `type` and a digit from 0 to 3")),
    };
    record.rules.army = gravon::read_army(variant).map_err(|fault| kind.fault(fault))?;

    for line in lines.by_ref().take_while(|line| !line.text.eq_ignore_ascii_case("END")) {
        let fail = |fault| line.fault(fault);
        if record.setups[0].is_none() {
            record.setups = gravon::read_field(line.text, record.rules.army).map_err(fail)?;
            continue;
        }
        let (from, to) = (line.text.split_once('-'))
            .ok_or_else(|| line.fault("expected a move such as `B4-B5`, or `END`"))?;
        record.entries.push(gravon::read_move(line.number, from, to).map_err(fail)?);
    }

    let Some(last) = lines.next() else { return Ok(record) };
    let words: Vec<&str> = last.text.split_whitespace().collect();
    let (players, kind, winner) = match words[..] {
        [ref players @ .., result, kind, _, winner] if result.eq_ignore_ascii_case("result") => {
            (players.join(" "), kind, winner)
        }
        _ => return Err(last.fault("expected `RED vs BLUE result TYPE winner W`")),
    };
    if let Some((red, blue)) = players.split_once(" vs ") {
        record.names = [red, blue].map(str::to_owned);
    }
    record.claimed = Some(gravon::read_result(kind, winner, 0).map_err(|fault| last.fault(fault))?);
    lines.next().map_or(Ok(record), |extra| Err(extra.fault("a file holds one game only")))
}
