//! The grammar of conditions.

use std::ops::Range;

use winnow::{
    LocatingSlice, ModalResult, Parser, Stateful,
    ascii::multispace0,
    combinator::{Infix, Prefix, alt, dispatch, expression, fail, not, opt, preceded, terminated},
    error::{ErrMode, ParserError},
    stream::Location,
    token::{any, one_of, take_till, take_while},
};

use crate::Problem;

const LENGTH_MAX: usize = 4096;
const NESTING_MAX: usize = 32;
const OPERATORS_IN_A_ROW_MAX: usize = 200;

/// What is wrong with a condition, and with which of its bytes.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) span: Range<usize>,
    pub(crate) problem: Box<Problem>,
}

impl Fault {
    pub(super) fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { span, problem: Box::new(Problem::new(message)) }
    }

    pub(super) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.problem.help = help.into();
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Plus,
    Minus,
    Times,
    Over,
    Remainder,
}

#[derive(Debug)]
pub(super) struct Syntax {
    pub(super) span: Range<usize>,
    pub(super) form: Form,
    height: usize,
}

#[derive(Debug)]
pub(super) enum Form {
    Number(i128),
    Text(String),
    /// A dotted name, perhaps of one entity, perhaps with an index in brackets.
    Name {
        entity: Option<u32>,
        path: String,
        index: Option<Box<Syntax>>,
    },
    Call {
        name: String,
        arguments: Vec<Syntax>,
    },
    Not(Box<Syntax>),
    Negative(Box<Syntax>),
    Binary(Operator, Box<[Syntax; 2]>),
}

/// The state is where each bracket and prefix that is still open began.
type Input<'a> = Stateful<LocatingSlice<&'a str>, Vec<usize>>;
type Parsed<T> = ModalResult<T, Fault>;

impl ParserError<Input<'_>> for Fault {
    type Inner = Self;

    fn from_input(input: &Input) -> Self {
        here(input, "expected a number, a name, or text in quotes")
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

fn here(input: &Input, message: &str) -> Fault {
    let blanks = input.len() - input.trim_start().len();
    let start = input.current_token_start() + blanks;
    let length = input.trim_start().chars().next().map_or(0, char::len_utf8);
    let fault = Fault::new(start..start + length, message);
    let is_typographic = input.trim_start().starts_with(['“', '”', '‘', '’', '„']);
    fault.with_help(is_typographic.then(|| "write a plain `\"`".to_owned()))
}

pub(super) fn parse(text: &str) -> Result<Syntax, Fault> {
    if text.len() > LENGTH_MAX {
        let message = format!("the condition is over the limit of {LENGTH_MAX} bytes");
        return Err(Fault::new(0..1, message));
    }
    let input = &mut Input { input: LocatingSlice::new(text), state: Vec::new() };
    let syntax = terminated(whole, multispace0).parse_next(input).map_err(|error| match error {
        ErrMode::Backtrack(fault) | ErrMode::Cut(fault) => fault,
        ErrMode::Incomplete(_) => unreachable!("the input is complete"),
    })?;
    let help = match input.chars().next() {
        None => return Ok(syntax),
        Some('=') => Some("`==` compares, and `&&` joins two comparisons"),
        Some('<' | '>' | '!') => Some("join two comparisons with `&&`"),
        Some('&' | '|') => Some("write `&&` or `||`"),
        Some('.') => Some("numbers are whole"),
        Some(c) if c.is_alphabetic() => Some("a name with spaces is written `hp.\"Worg Riders\"`"),
        Some(_) => None,
    };
    Err(here(input, "expected an operator, or the end").with_help(help.map(str::to_owned)))
}

macro_rules! infix {
    ($side:ident, $power:literal, $operator:ident) => {
        Infix::$side($power, |_, left, right| binary(Operator::$operator, left, right))
    };
}

fn symbol<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    let pairs = alt(("||", "&&", "==", "!=", "<=", ">="));
    alt((pairs, one_of(['<', '>', '+', '-', '*', '/', '%']).take(), word)).parse_next(input)
}

fn whole(input: &mut Input) -> Parsed<Syntax> {
    let infix = dispatch! {preceded(multispace0, symbol);
        "||" | "or" => infix!(Left, 1, Or),
        "&&" | "and" => infix!(Left, 3, And),
        "==" => infix!(Neither, 7, Equal),
        "!=" => infix!(Neither, 7, Unequal),
        "<" => infix!(Neither, 7, Less),
        "<=" => infix!(Neither, 7, AtMost),
        ">" => infix!(Neither, 7, Greater),
        ">=" => infix!(Neither, 7, AtLeast),
        "+" => infix!(Left, 9, Plus),
        "-" => infix!(Left, 9, Minus),
        "*" => infix!(Left, 11, Times),
        "/" => infix!(Left, 11, Over),
        "%" => infix!(Left, 11, Remainder),
        _ => fail,
    };
    expression(preceded(multispace0, operand)).prefix(prefix).infix(infix).parse_next(input)
}

fn prefix<'a>(input: &mut Input<'a>) -> Parsed<Prefix<Input<'a>, Syntax, ErrMode<Fault>>> {
    multispace0.parse_next(input)?;
    let Some((sign, span)) = opt(alt(("!", "-", keyword("not"))).with_span()).parse_next(input)?
    else {
        return Err(ErrMode::Cut(Fault::from_input(input)));
    };
    open(input, span.start)?;
    Ok(match sign {
        "-" => Prefix(13, |input, operand| Ok(unary(input, Form::Negative, operand))),
        _ => Prefix(5, |input, operand| Ok(unary(input, Form::Not, operand))),
    })
}

fn open(input: &mut Input, start: usize) -> Parsed<()> {
    input.state.push(start);
    if input.state.len() > NESTING_MAX {
        let message = format!("the condition is nested deeper than the limit of {NESTING_MAX}");
        return Err(ErrMode::Cut(Fault::new(start..start + 1, message)));
    }
    Ok(())
}

fn unary(input: &mut Input, form: fn(Box<Syntax>) -> Form, operand: Syntax) -> Syntax {
    let span = input.state.pop().unwrap_or(0)..operand.span.end;
    Syntax { span, height: operand.height + 1, form: form(Box::new(operand)) }
}

fn binary(operator: Operator, left: Syntax, right: Syntax) -> Parsed<Syntax> {
    let (span, height) = (left.span.start..right.span.end, left.height.max(right.height) + 1);
    if height > OPERATORS_IN_A_ROW_MAX {
        let message =
            format!("this is over the limit of {OPERATORS_IN_A_ROW_MAX} operators in a row");
        return Err(ErrMode::Cut(Fault::new(right.span, message)));
    }
    Ok(Syntax { span, height, form: Form::Binary(operator, Box::new([left, right])) })
}

fn operand(input: &mut Input) -> Parsed<Syntax> {
    let forms = alt((number.map(Form::Number), text.map(Form::Text), name));
    let leaf = forms.with_span().map(|(form, span)| {
        let height = match &form {
            Form::Call { arguments, .. } => arguments.iter().map(|inner| inner.height).max(),
            Form::Name { index, .. } => index.as_ref().map(|inner| inner.height),
            _ => None,
        };
        Syntax { span, form, height: height.unwrap_or(0) }
    });
    let grouped =
        bracketed('(', ')', whole).with_span().map(|(inner, span)| Syntax { span, ..inner });
    alt((grouped, leaf)).parse_next(input)
}

fn bracketed<'a, T>(
    opener: char,
    closer: char,
    inside: fn(&mut Input<'a>) -> Parsed<T>,
) -> impl Parser<Input<'a>, T, ErrMode<Fault>> {
    move |input: &mut Input<'a>| {
        let span = one_of(opener).span().parse_next(input)?;
        open(input, span.start)?;
        let value = inside(input).map_err(ErrMode::cut)?;
        input.state.pop();
        if opt((multispace0, closer)).parse_next(input)?.is_some() {
            return Ok(value);
        }
        Err(ErrMode::Cut(match input.trim_start().chars().next() {
            None => Fault::new(span, format!("this `{opener}` is never closed")),
            Some(next) => here(input, &format!("expected an operator or `{closer}`"))
                .with_help((next == '=').then(|| "`==` compares".to_owned())),
        }))
    }
}

fn number(input: &mut Input) -> Parsed<i128> {
    let digits = (one_of('0'..='9'), take_while(0.., ('0'..='9', '_'))).take();
    let (digits, span) = digits.with_span().parse_next(input)?;
    let number = digits.replace('_', "").parse::<u64>().map(i128::from);
    number.map_err(|_| ErrMode::Cut(Fault::new(span, "this number is too large")))
}

fn text(input: &mut Input) -> Parsed<String> {
    let (quote, span) = one_of(['"', '\'']).with_span().parse_next(input)?;
    let mut text = String::new();
    loop {
        text += take_till(0.., [quote, '\\']).parse_next(input)?;
        match opt(any).parse_next(input)? {
            Some('\\') => text.extend(opt(any).parse_next(input)?),
            Some(_) => return Ok(text),
            None => return Err(ErrMode::Cut(Fault::new(span, "this quote is never closed"))),
        }
    }
}

fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    take_while(1.., |c: char| c.is_alphanumeric() || c == '_').parse_next(input)
}

fn keyword<'a>(keyword: &'static str) -> impl Parser<Input<'a>, &'a str, ErrMode<Fault>> {
    word.verify(move |word: &str| word == keyword)
}

fn name(input: &mut Input) -> Parsed<Form> {
    let mut entity = None;
    let mut parts = Vec::new();
    match opt(preceded('#', number).with_span()).parse_next(input)? {
        Some((number, span)) => {
            let too_large = |_| ErrMode::Cut(Fault::new(span, "no entity has this id"));
            entity = Some(u32::try_from(number).map_err(too_large)?);
        }
        None => parts.push(preceded(not(keyword("not")), word).parse_next(input)?.to_owned()),
    }
    let called = preceded(multispace0, bracketed('(', ')', arguments));
    if entity.is_none()
        && let Some(arguments) = opt(called).parse_next(input)?
    {
        return Ok(Form::Call { name: parts.concat(), arguments });
    }
    while let Some(part) =
        opt(preceded('.', alt((word.map(str::to_owned), text)))).parse_next(input)?
    {
        parts.push(part);
    }
    let index = match opt(bracketed('[', ']', whole)).parse_next(input)? {
        Some(Syntax { form: Form::Text(part), .. }) => {
            parts.push(part);
            None
        }
        index => index.map(Box::new),
    };
    Ok(match entity.filter(|_| parts.is_empty() && index.is_none()) {
        Some(id) => Form::Number(id.into()),
        None => Form::Name { entity, path: parts.join("."), index },
    })
}

/// `where` reads as a comma.
fn arguments(input: &mut Input) -> Parsed<Vec<Syntax>> {
    let mut arguments = Vec::new();
    let mut has_more = !input.trim_start().starts_with(')');
    while has_more {
        arguments.push(whole(input)?);
        has_more = opt((multispace0, alt((",", keyword("where"))))).parse_next(input)?.is_some();
    }
    Ok(arguments)
}
