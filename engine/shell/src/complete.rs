//! What the Tab key does.

use crate::{Shell, commands, lexer, limits::MAX_LINE_BYTES, tree};

/// The answer to the Tab key.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// What to type at the cursor, escaped as needed. It may be empty.
    pub insert: String,
    /// The names to choose from when there are several. A folder's ends in `/`.
    pub choices: Vec<String>,
}

/// A command that is still being typed.
#[derive(Default)]
struct Typing {
    /// Its name, once that is finished.
    command: Option<String>,
    /// The word at the cursor, without its quotes.
    word: String,
    quote: Option<char>,
    escaping: bool,
    redirecting: bool,
}

impl Typing {
    fn feed(&mut self, character: char) {
        match (character, self.quote) {
            _ if self.escaping => {
                self.escaping = false;
                self.word.push(character);
            }
            (_, Some(quote)) if character == quote => self.quote = None,
            ('\\', None | Some('"')) => self.escaping = true,
            ('\'' | '"', None) => self.quote = Some(character),
            ('|' | ';' | '&', None) => *self = Self::default(),
            (_, None) if lexer::ends_word(character) => {
                let word = std::mem::take(&mut self.word);
                if !word.is_empty() && !std::mem::take(&mut self.redirecting) {
                    self.command.get_or_insert(word);
                }
                self.redirecting |= matches!(character, '<' | '>');
            }
            _ => self.word.push(character),
        }
    }

    /// How `character` must be typed at the cursor to stand for itself.
    fn escape(&self, character: char) -> String {
        match (character, self.quote) {
            ('\'', Some('\'')) => r"'\''".into(),
            ('!', Some('"')) => r#""\!""#.into(),
            ('"' | '$' | '`' | '\\', Some('"')) => format!("\\{character}"),
            (_, None) if " !\"#$&'()*,;<=>?[\\]^`{|}~".contains(character) => {
                format!("\\{character}")
            }
            _ => character.into(),
        }
    }
}

impl Shell {
    /// Completes the command or path that ends at the cursor.
    pub fn complete(&self, before_cursor: &str) -> Completion {
        let mut typing = Typing::default();
        before_cursor.chars().for_each(|character| typing.feed(character));
        if typing.escaping || before_cursor.len() > MAX_LINE_BYTES {
            return Completion::default();
        }
        let (folder, start) = typing.word.split_at(typing.word.rfind('/').map_or(0, |at| at + 1));
        let command = if typing.redirecting { Some("") } else { typing.command.as_deref() };
        let mut choices = match command {
            _ if typing.word == "~" => vec!["~/".into()],
            None | Some("man" | "help") if folder.is_empty() => {
                commands::names().map(String::from).collect()
            }
            _ if start == ".." => vec!["../".into()],
            _ => self.entries(folder),
        };
        let folders_only = matches!(command, Some("cd" | "rmdir"));
        choices.retain(|name| name.starts_with(start) && (!folders_only || name.ends_with('/')));

        let Some(first) = choices.first() else { return Completion::default() };
        let shared = first[start.len()..].char_indices().take_while(|&(at, character)| {
            choices.iter().all(|name| name[start.len() + at..].starts_with(character))
        });
        let mut insert: String = shared.map(|(_, character)| typing.escape(character)).collect();
        if choices.len() == 1 {
            if !first.ends_with('/') {
                insert.extend(typing.quote.into_iter().chain([' ']));
            }
            choices.clear();
        }
        Completion { insert, choices }
    }

    fn entries(&self, typed: &str) -> Vec<String> {
        let typed = match typed.strip_prefix("~/") {
            Some(rest) => format!("{}/{rest}.", self.home),
            None => format!("{typed}."),
        };
        let Ok(folder) = self.tree.find(&self.folder, &typed) else { return Vec::new() };
        let marked = |name: String| {
            if self.tree.is_folder(&tree::join(&folder, &name)) { name + "/" } else { name }
        };
        self.tree.names(&folder).into_iter().map(marked).collect()
    }
}
