//! Cuts a line into words and operators, and refuses the syntax that is not supported.

use crate::process::{Stop, unsupported};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variable {
    Status,
    Home,
    Folder,
    PreviousFolder,
    User,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Bare(char),
    Quoted(char),
    /// An opening quote, which makes a word even of nothing.
    Quote,
    Variable {
        variable: Variable,
        quoted: bool,
    },
}

#[derive(Debug)]
pub(crate) struct Word<'a> {
    pub typed: &'a str,
    pub parts: Vec<Part>,
}

#[derive(Debug)]
pub(crate) enum Token<'a> {
    Word(Word<'a>),
    /// `|`, `||`, `&&`, `;` or `;;`.
    Control(&'static str),
    /// A redirection's operator, with the digits before it.
    Redirect(&'a str, &'static str),
}

const UNSUPPORTED_OPERATORS: [(&str, &str); 7] = [
    ("<<", "a here-document (<<)"),
    ("<&", "<&"),
    ("<>", "<>"),
    (">|", ">|"),
    ("|&", "|&"),
    (";&", ";&"),
    ("(", "a bracket outside quotes"),
];
const REDIRECTS: [&str; 6] = ["&>>", "&>", ">>", ">&", ">", "<"];
const CONTROLS: [&str; 5] = ["||", "&&", ";;", "|", ";"];

pub(crate) fn ends_word(character: char) -> bool {
    " |&;<>()".contains(character)
}

pub(crate) fn tokens(line: &str) -> Result<Vec<Token<'_>>, Stop> {
    if line.starts_with('^') {
        return Err(unsupported("repeating a line with ^"));
    }
    let mut tokens = Vec::new();
    let mut rest = line.trim_start_matches(' ');
    while !rest.is_empty() && !rest.starts_with('#') {
        let after_digits = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits =
            if after_digits.starts_with(['<', '>']) { rest.len() - after_digits.len() } else { 0 };
        let starts = |operator: &str| rest[digits..].starts_with(operator);
        let length = if let Some((_, what)) = UNSUPPORTED_OPERATORS.iter().find(|(o, _)| starts(o))
        {
            return Err(unsupported(what));
        } else if let Some(operator) = REDIRECTS.into_iter().find(|o| starts(o)) {
            tokens.push(Token::Redirect(&rest[..digits], operator));
            digits + operator.len()
        } else if let Some(operator) = CONTROLS.into_iter().find(|o| starts(o)) {
            tokens.push(Token::Control(operator));
            operator.len()
        } else if starts("&") {
            return Err(unsupported("running a command in the background (&)"));
        } else if starts(")") {
            return Err(unsupported("a bracket outside quotes"));
        } else {
            let word = word(rest)?;
            let length = word.typed.len();
            tokens.push(Token::Word(word));
            length
        };
        rest = rest[length..].trim_start_matches(' ');
    }
    Ok(tokens)
}

/// Bash would wait for another line here.
pub(crate) fn unfinished(what: &str) -> Stop {
    Stop::Refused(format!("the line is unfinished: {what}"))
}

fn word(text: &str) -> Result<Word<'_>, Stop> {
    let mut parts = Vec::new();
    let mut rest = text;
    let mut quoted = false;
    while let Some(character) = rest.chars().next().filter(|&c| quoted || !ends_word(c)) {
        rest = &rest[character.len_utf8()..];
        let next = rest.chars().next();
        let literal = if quoted { Part::Quoted(character) } else { Part::Bare(character) };
        match character {
            '"' => {
                quoted = !quoted;
                parts.push(Part::Quote);
            }
            '\'' if !quoted => {
                let (inside, after) =
                    rest.split_once('\'').ok_or_else(|| unfinished("a ' is never closed"))?;
                parts.push(Part::Quote);
                parts.extend(inside.chars().map(Part::Quoted));
                rest = after;
            }
            '\\' => {
                let next = next.ok_or_else(|| unfinished("it ends in \\"))?;
                if quoted && !"$`\"\\".contains(next) {
                    parts.push(literal);
                }
                parts.push(Part::Quoted(next));
                rest = &rest[next.len_utf8()..];
            }
            '`' => return Err(unsupported("command substitution (`...`)")),
            '$' => parts.push(match variable(&mut rest, quoted)? {
                Some(variable) => Part::Variable { variable, quoted },
                None => literal,
            }),
            '!' if recalls_history(&parts, rest, quoted) => {
                return Err(Stop::Refused(
                    "recalling a line with ! is not supported here; for a plain !, use '...'"
                        .into(),
                ));
            }
            _ => parts.push(literal),
        }
    }
    if quoted {
        return Err(unfinished("a \" is never closed"));
    }
    if expands_braces(&parts) {
        return Err(unsupported("brace expansion ({a,b})"));
    }
    Ok(Word { typed: &text[..text.len() - rest.len()], parts })
}

/// Whether an interactive Bash would take the `!` between `before` and `after` as `!event`.
fn recalls_history(before: &[Part], after: &str, quoted: bool) -> bool {
    let in_wildcard = matches!(before.last(), Some(Part::Bare('[') | Part::Quoted('[')));
    !(after.is_empty()
        || after.starts_with([' ', '='])
        || (quoted && after.starts_with('"'))
        || (in_wildcard && after.contains(']')))
}

fn expands_braces(parts: &[Part]) -> bool {
    let open = parts.iter().position(|&part| part == Part::Bare('{'));
    let close = parts.iter().rposition(|&part| part == Part::Bare('}'));
    open.zip(close).and_then(|(open, close)| parts.get(open..close)).is_some_and(|inside| {
        inside.contains(&Part::Bare(',')) || inside.windows(2).any(|w| w == [Part::Bare('.'); 2])
    })
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Reads what follows a `$`. `None` if the `$` is only a dollar sign.
fn variable(rest: &mut &str, quoted: bool) -> Result<Option<Variable>, Stop> {
    let (name, after) = match rest.chars().next() {
        Some('(') => return Err(unsupported("substitution with $(...)")),
        Some('{') => rest[1..].split_once('}').ok_or_else(|| unfinished("a ${ is never closed"))?,
        Some('\'' | '"') if !quoted => return Err(unsupported("a quote after $")),
        Some('?' | '$' | '!' | '#' | '*' | '@' | '-' | '[' | '0'..='9') => rest.split_at(1),
        Some(first) if is_name_character(first) => {
            rest.split_at(rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()))
        }
        _ => return Ok(None),
    };
    let variable = match name {
        "?" => Variable::Status,
        "HOME" => Variable::Home,
        "PWD" => Variable::Folder,
        "OLDPWD" => Variable::PreviousFolder,
        "USER" => Variable::User,
        _ => {
            return Err(Stop::Refused(format!(
                "the variable ${name} is not supported here; for a plain $, use '...'"
            )));
        }
    };
    *rest = after;
    Ok(Some(variable))
}
