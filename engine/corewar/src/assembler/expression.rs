//! Integer expressions with one-letter registers: parsed to postfix steps, then run.

/// Bounds the parser's recursion. Parentheses, signs and assignments all count.
const DEPTH_MAX: usize = 256;

/// The values of `a` to `z`.
pub(crate) type Registers = [i64; 26];

/// A piece of an expression whose names have been resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item {
    Number(u64),
    Register(u8),
    Char(char),
}

impl Item {
    pub fn register(name: &str) -> Option<Self> {
        match name.as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => {
                Some(Self::Register(letter.to_ascii_lowercase() - b'a'))
            }
            _ => None,
        }
    }
}

/// What is wrong, and at which item. The index is past the last if something is missing there.
#[derive(Debug)]
pub(crate) struct Fault {
    pub index: usize,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    LessOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// The operator at the start of `items`, and how many of them spell it.
    fn read(items: &[Item]) -> Option<(Self, usize)> {
        use Item::Char;
        Some(match items {
            [Char('|'), Char('|'), ..] => (Self::Or, 2),
            [Char('&'), Char('&'), ..] => (Self::And, 2),
            [Char('='), Char('='), ..] => (Self::Equal, 2),
            [Char('!'), Char('='), ..] => (Self::NotEqual, 2),
            [Char('<'), Char('='), ..] => (Self::LessOrEqual, 2),
            [Char('>'), Char('='), ..] => (Self::GreaterOrEqual, 2),
            [Char('<'), ..] => (Self::Less, 1),
            [Char('>'), ..] => (Self::Greater, 1),
            [Char('+'), ..] => (Self::Add, 1),
            [Char('-'), ..] => (Self::Subtract, 1),
            [Char('*'), ..] => (Self::Multiply, 1),
            [Char('/'), ..] => (Self::Divide, 1),
            [Char('%'), ..] => (Self::Remainder, 1),
            _ => return None,
        })
    }

    fn precedence(self) -> u8 {
        match self {
            Self::Or => 0,
            Self::And => 1,
            Self::Add | Self::Subtract => 3,
            Self::Multiply | Self::Divide | Self::Remainder => 4,
            _ => 2,
        }
    }

    /// The wrapped result and whether it overflowed, or `None` for a zero divisor.
    fn apply(self, left: i64, right: i64) -> Option<(i64, bool)> {
        let truth = |holds: bool| (i64::from(holds), false);
        Some(match self {
            Self::Or => truth(left != 0 || right != 0),
            Self::And => truth(left != 0 && right != 0),
            Self::Equal => truth(left == right),
            Self::NotEqual => truth(left != right),
            Self::LessOrEqual => truth(left <= right),
            Self::GreaterOrEqual => truth(left >= right),
            Self::Less => truth(left < right),
            Self::Greater => truth(left > right),
            Self::Add => left.overflowing_add(right),
            Self::Subtract => left.overflowing_sub(right),
            Self::Multiply => left.overflowing_mul(right),
            Self::Divide | Self::Remainder if right == 0 => return None,
            Self::Divide => left.overflowing_div(right),
            Self::Remainder => (left.wrapping_rem(right), false),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step {
    Push(i64),
    Load(u8),
    Store(u8),
    Not,
    Binary { operator: Operator, index: usize },
}

pub(crate) struct Value {
    pub number: i64,
    /// The index of the first operator whose result did not fit in 64 bits.
    pub overflow: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expression(Vec<Step>);

impl Expression {
    pub fn parse(items: &[Item]) -> Result<Self, Fault> {
        let mut parser = Parser { items, index: 0, depth: 0, steps: Vec::new() };
        parser.operators(0)?;
        match items.get(parser.index) {
            None => Ok(Self(parser.steps)),
            Some(Item::Char(')')) => Err(parser.fault("this `)` has no `(`")),
            Some(_) => Err(parser.expected("an operator")),
        }
    }

    /// Both sides of `&&` and `||` always run, with their assignments.
    pub fn evaluate(&self, registers: &mut Registers) -> Result<Value, Fault> {
        let mut overflow = None;
        let mut top = 0;
        let mut below = Vec::new();
        for &step in &self.0 {
            match step {
                Step::Push(number) => below.push(std::mem::replace(&mut top, number)),
                Step::Load(register) => {
                    below.push(std::mem::replace(&mut top, registers[usize::from(register)]));
                }
                Step::Store(register) => registers[usize::from(register)] = top,
                Step::Not => top = i64::from(top == 0),
                Step::Binary { operator, index } => {
                    let left = below.pop().expect("the parser gives an operator two operands");
                    let Some((result, wrapped)) = operator.apply(left, top) else {
                        return Err(Fault { index, message: "division by zero".into() });
                    };
                    top = result;
                    overflow = overflow.or(wrapped.then_some(index));
                }
            }
        }
        Ok(Value { number: top, overflow })
    }
}

struct Parser<'a> {
    items: &'a [Item],
    index: usize,
    depth: usize,
    steps: Vec<Step>,
}

impl Parser<'_> {
    fn operators(&mut self, precedence_min: u8) -> Result<(), Fault> {
        self.operand()?;
        while let Some((operator, length)) = Operator::read(&self.items[self.index..])
            && operator.precedence() >= precedence_min
        {
            let index = self.index;
            self.index += length;
            self.operators(operator.precedence() + 1)?;
            self.steps.push(Step::Binary { operator, index });
        }
        Ok(())
    }

    fn operand(&mut self) -> Result<(), Fault> {
        use Item::{Char, Number, Register};
        if self.depth > DEPTH_MAX {
            return Err(self.fault(&format!("the expression nests more than {DEPTH_MAX} deep")));
        }
        self.depth += 1;
        let index = self.index;
        match self.items[index..] {
            [Number(number), ..] => {
                let too_large = |_| self.fault("this number does not fit in 64 bits");
                self.steps.push(Step::Push(number.try_into().map_err(too_large)?));
                self.index += 1;
            }
            [Register(register), Char('='), next, ..] if next != Char('=') => {
                self.index += 2;
                self.operators(0)?;
                self.steps.push(Step::Store(register));
            }
            [Register(register), ..] => {
                self.index += 1;
                self.steps.push(Step::Load(register));
            }
            [Char('('), ..] => {
                self.index += 1;
                self.operators(0)?;
                match self.items.get(self.index) {
                    Some(Char(')')) => self.index += 1,
                    Some(_) => return Err(self.expected("an operator or `)`")),
                    None => {
                        return Err(Fault { index, message: "this `(` is never closed".into() });
                    }
                }
            }
            [Char('!'), ..] => {
                self.index += 1;
                self.operand()?;
                self.steps.push(Step::Not);
            }
            [Char(sign @ ('+' | '-')), ..] => {
                self.index += 1;
                self.steps.push(Step::Push(0));
                self.operand()?;
                let operator = if sign == '+' { Operator::Add } else { Operator::Subtract };
                self.steps.push(Step::Binary { operator, index });
            }
            _ => return Err(self.expected("a value")),
        }
        self.depth -= 1;
        Ok(())
    }

    fn fault(&self, message: &str) -> Fault {
        Fault { index: self.index, message: message.into() }
    }

    fn expected(&self, what: &str) -> Fault {
        self.fault(&match self.items.get(self.index) {
            None => format!("expected {what} after this"),
            Some(Item::Char('=')) => format!("expected {what}, found `=`; to compare, write `==`"),
            Some(&Item::Char(c)) => format!("expected {what}, found {}", describe(c)),
            Some(_) => format!("expected {what} before this"),
        })
    }
}

/// Names a character in a message. One that may be invisible, or a look-alike, gets its code.
pub(crate) fn describe(c: char) -> String {
    if c.is_ascii_graphic() {
        format!("`{c}`")
    } else {
        format!("the character U+{:04X}", c as u32)
    }
}
