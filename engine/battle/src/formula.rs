//! Dice formulas such as `3d6+18`.

use std::fmt;

const DICE_MAX: u32 = 1000;
const SIDES_MAX: u32 = 1_000_000;

/// `count` dice of `sides`, plus `bonus`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Formula {
    pub(crate) count: u32,
    pub(crate) sides: u32,
    pub(crate) bonus: i32,
}

impl Formula {
    pub(crate) fn parse(written: &str) -> Result<Self, String> {
        // Stat blocks print their minus as a dash, and people paste from them.
        let text = written.to_lowercase().replace(char::is_whitespace, "").replace(['–', '−'], "-");
        let (count, rest) = text.split_once('d').ok_or("there is no `d`")?;
        let (sides, bonus) = rest.find(['+', '-']).map_or((rest, "+0"), |sign| rest.split_at(sign));
        let (count, sides) = (
            number("the number of dice", count, 1, DICE_MAX)?,
            number("the number of sides", sides, 1, SIDES_MAX)?,
        );
        let size = number("the modifier", &bonus[1..], 0, i32::MAX as u32)? as i32;
        Ok(Self { count, sides, bonus: if bonus.starts_with('-') { -size } else { size } })
    }

    /// The total, with each die from `roll(sides)`. A result below 1 counts as 1.
    #[inline(always)]
    pub(crate) fn total(self, mut roll: impl FnMut(u32) -> u32) -> i64 {
        // The limits keep the sum below 10⁹.
        let dice = (0..self.count).fold(0u32, |sum, _| sum.wrapping_add(roll(self.sides)));
        (i64::from(dice) + i64::from(self.bonus)).max(1)
    }
}

fn number(what: &str, digits: &str, least: u32, most: u32) -> Result<u32, String> {
    if digits.is_empty() {
        return Err(format!("{what} is missing"));
    }
    if !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Err(format!("{what}, `{digits}`, is not a whole number"));
    }
    let number = digits.parse().ok().filter(|number| (least..=most).contains(number));
    number.ok_or_else(|| format!("{what} must be from {least} to {most}"))
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)?;
        if self.bonus == 0 { Ok(()) } else { write!(f, "{:+}", self.bonus) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_case_and_dashes_do_not_matter() {
        for (written, read) in
            [("3d6+18", "3d6+18"), (" 2 D 6 - 1 ", "2d6-1"), ("1d4–1", "1d4-1"), ("1d8+0", "1d8")]
        {
            assert_eq!(Formula::parse(written).unwrap().to_string(), read);
        }
    }

    #[test]
    fn anything_else_is_refused() {
        let wrong = [
            "",
            "6",
            "d6",
            "3d",
            "0d6",
            "1d0",
            "1d6+",
            "1d6+-2",
            "1d6+1d4",
            "-1d6",
            "+1d6",
            "1.5d6",
            "1001d6",
            "1d6+9999999999",
        ];
        for written in wrong {
            assert!(Formula::parse(written).is_err(), "{written}");
        }
    }

    #[test]
    fn a_total_is_at_least_one() {
        assert_eq!(Formula::parse("2d4-9").unwrap().total(|_| 4), 1);
        assert_eq!(
            Formula::parse("1000d1000000+2147483647").unwrap().total(|sides| sides),
            3_147_483_647
        );
    }
}
