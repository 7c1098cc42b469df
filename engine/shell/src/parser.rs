//! Groups a line's tokens into commands and pipelines.

use std::mem::take;

use crate::{
    lexer::{self, Token, Word, unfinished},
    process::{Stop, unsupported},
};

const KEYWORDS: [&str; 22] = [
    "!", "[[", "]]", "{", "}", "case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for",
    "function", "if", "in", "select", "then", "time", "until", "while",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Output,
    Errors,
}

#[derive(Debug)]
pub(crate) enum Redirect<'a> {
    Read(Word<'a>),
    Write {
        stream: Stream,
        file: Word<'a>,
        append: bool,
    },
    /// Sends `stream` to wherever `like` goes now.
    Follow {
        stream: Stream,
        like: Stream,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Command<'a> {
    pub words: Vec<Word<'a>>,
    pub redirects: Vec<Redirect<'a>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum When {
    #[default]
    Always,
    AfterSuccess,
    AfterFailure,
}

#[derive(Debug, Default)]
pub(crate) struct Pipeline<'a> {
    pub when: When,
    pub commands: Vec<Command<'a>>,
}

pub(crate) fn parse(line: &str) -> Result<Vec<Pipeline<'_>>, Stop> {
    let mut pipelines = Vec::new();
    let mut pipeline = Pipeline::default();
    let mut command = Command::default();
    let mut tokens = lexer::tokens(line)?.into_iter();
    while let Some(token) = tokens.next() {
        match token {
            Token::Word(word) => {
                if command.words.is_empty() && KEYWORDS.contains(&word.typed) {
                    return Err(unsupported(format!("the keyword {}", word.typed)));
                } else if command.words.is_empty() && is_assignment(word.typed) {
                    return Err(unsupported("setting a variable"));
                }
                command.words.push(word);
            }
            Token::Redirect(digits, operator) => match tokens.next() {
                Some(Token::Word(target)) => command.redirect(digits, operator, target)?,
                Some(Token::Redirect(digits, _)) if operator == ">&" && !digits.is_empty() => {
                    return Err(unsupported("a redirection without a space before it"));
                }
                Some(Token::Control(next) | Token::Redirect("", next)) => return Err(near(next)),
                Some(Token::Redirect(digits, _)) => return Err(near(digits)),
                None => return Err(near("newline")),
            },
            Token::Control(operator) if command.is_empty() || operator == ";;" => {
                return Err(near(operator));
            }
            Token::Control(operator) => {
                pipeline.commands.push(take(&mut command));
                if operator != "|" {
                    pipelines.push(take(&mut pipeline));
                    pipeline.when = match operator {
                        "&&" => When::AfterSuccess,
                        "||" => When::AfterFailure,
                        _ => When::Always,
                    };
                }
            }
        }
    }
    if !command.is_empty() {
        pipeline.commands.push(command);
        pipelines.push(pipeline);
    } else if pipeline.when != When::Always || !pipeline.commands.is_empty() {
        return Err(unfinished("a command must follow |, && or ||"));
    }
    Ok(pipelines)
}

fn near(token: &str) -> Stop {
    Stop::Syntax(format!("syntax error near unexpected token `{token}'"))
}

pub(crate) fn is_assignment(typed: &str) -> bool {
    let rest = typed.trim_start_matches(lexer::is_name_character);
    typed.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && (rest.starts_with('=')
            || rest.starts_with("+=")
            || (rest.starts_with('[') && (rest.contains('=') || !rest.contains(']'))))
}

impl<'a> Command<'a> {
    fn is_empty(&self) -> bool {
        self.words.is_empty() && self.redirects.is_empty()
    }

    fn redirect(&mut self, digits: &str, operator: &str, file: Word<'a>) -> Result<(), Stop> {
        let stream = |digits| match digits {
            "" | "1" => Some(Stream::Output),
            "2" => Some(Stream::Errors),
            _ => None,
        };
        let append = operator.ends_with(">>");
        match (operator, stream(digits), stream(file.typed)) {
            ("<", ..) if matches!(digits, "" | "0") => self.redirects.push(Redirect::Read(file)),
            (">" | ">>", Some(stream), _) => {
                self.redirects.push(Redirect::Write { stream, file, append });
            }
            (">&", Some(stream), Some(like)) => {
                self.redirects.push(Redirect::Follow { stream, like })
            }
            ("&>" | "&>>", ..) => self.redirects.extend([
                Redirect::Write { stream: Stream::Output, file, append },
                Redirect::Follow { stream: Stream::Errors, like: Stream::Output },
            ]),
            _ => {
                return Err(unsupported(format!(
                    "the redirection {digits}{operator}{}",
                    file.typed
                )));
            }
        }
        Ok(())
    }
}
