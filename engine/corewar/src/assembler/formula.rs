//! Score formulas, as pMARS takes them with `-=`.

use std::str::FromStr;

use super::expression::{Expression, Fault, Item, Registers};
use super::source::is_blank;

/// The points for surviving a round, in terms of `W` warriors and `S` survivors.
///
/// It is a Redcode expression, in which other letters are registers that start at 0.
///
/// ```
/// use tickwright_corewar::assembler::Formula;
///
/// assert_eq!(Formula::default().evaluate(2, 1), Ok(3));
/// assert_eq!("S == 1".parse::<Formula>()?.evaluate(3, 2), Ok(0));
/// # Ok::<(), tickwright_corewar::assembler::FormulaError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula {
    expression: Expression,
    /// The column of each of the expression's items.
    columns: Vec<usize>,
}

/// Why a [`Formula`] cannot be read, or has no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {column}: {message}")]
#[non_exhaustive]
pub struct FormulaError {
    /// Where in the formula, in characters and from 1.
    pub column: usize,
    /// What is wrong there.
    pub message: String,
}

impl FormulaError {
    fn new(fault: Fault, columns: &[usize]) -> Self {
        let column = columns.get(fault.index).or(columns.last());
        Self { column: column.copied().unwrap_or(1), message: fault.message }
    }
}

impl Formula {
    /// The points for each survivor of a round.
    ///
    /// # Errors
    ///
    /// Fails on a division by zero, or if a result does not fit in 64 bits.
    pub fn evaluate(&self, warriors: u32, survivors: u32) -> Result<i64, FormulaError> {
        let mut registers = Registers::default();
        registers[usize::from(b'w' - b'a')] = warriors.into();
        registers[usize::from(b's' - b'a')] = survivors.into();
        let value =
            self.expression.evaluate(&mut registers).and_then(|value| match value.overflow {
                None => Ok(value.number),
                Some(index) => {
                    Err(Fault { index, message: "the result does not fit in 64 bits".into() })
                }
            });
        value.map_err(|fault| FormulaError::new(fault, &self.columns))
    }

    /// The points for surviving with 1, 2, ... `warriors` survivors.
    ///
    /// # Errors
    ///
    /// As [`Formula::evaluate`], for any of them.
    pub fn table(&self, warriors: u32) -> Result<Vec<i64>, FormulaError> {
        (1..=warriors).map(|survivors| self.evaluate(warriors, survivors)).collect()
    }
}

impl Default for Formula {
    /// `(W*W-1)/S`: between two warriors, 3 for a win and 1 for a tie.
    fn default() -> Self {
        "(W*W-1)/S".parse().expect("the default formula is well formed")
    }
}

impl FromStr for Formula {
    type Err = FormulaError;

    fn from_str(text: &str) -> Result<Self, FormulaError> {
        let mut items = Vec::new();
        let mut columns = Vec::new();
        let mut characters = (1..).zip(text.chars()).peekable();
        while let Some((column, c)) = characters.next() {
            if let Some(first) = c.to_digit(10) {
                let mut number = u64::from(first);
                while let Some(digit) = characters.peek().and_then(|(_, c)| c.to_digit(10)) {
                    number = number.saturating_mul(10).saturating_add(digit.into());
                    characters.next();
                }
                items.push(Item::Number(number));
            } else if is_blank(c) {
                continue;
            } else {
                items.push(Item::register(c.encode_utf8(&mut [0; 4])).unwrap_or(Item::Char(c)));
            }
            columns.push(column);
        }
        if items.is_empty() {
            return Err(FormulaError { column: 1, message: "the formula is empty".into() });
        }
        match Expression::parse(&items) {
            Ok(expression) => Ok(Self { expression, columns }),
            Err(fault) => Err(FormulaError::new(fault, &columns)),
        }
    }
}
