//! Turns a word as typed into arguments: `~`, variables, word splitting, then wildcards.

use crate::{
    Shell,
    lexer::{Part, Variable, Word},
    limits::{MAX_WORDS, Meter},
    parser::is_assignment,
    process::{Stop, unsupported},
    wildcard::Wildcard,
};

/// A word's characters, each with whether it was quoted.
type Field = [(char, bool)];

pub(crate) fn too_many_words() -> Stop {
    Stop::Refused(format!("a command may have at most {MAX_WORDS} words"))
}

impl Shell {
    pub(crate) fn expand(&self, word: &Word, meter: &mut Meter) -> Result<Vec<String>, Stop> {
        let mut arguments = Vec::new();
        for field in self.fields(word)? {
            let matches = if has_wildcard(&field) { self.glob(&field, meter)? } else { Vec::new() };
            if matches.is_empty() {
                arguments.push(text(&field));
            }
            arguments.extend(matches);
        }
        Ok(arguments)
    }

    fn fields(&self, word: &Word) -> Result<Vec<Vec<(char, bool)>>, Stop> {
        let mut fields = Vec::new();
        let mut field: Option<Vec<_>> = None;
        let parts = match word.parts.as_slice() {
            [Part::Bare('~'), rest @ ..] => match rest.first() {
                None | Some(Part::Bare('/')) => {
                    field = Some(self.home.chars().map(|c| (c, true)).collect());
                    rest
                }
                _ => return Err(unsupported("~ before anything but /")),
            },
            parts if is_assignment(word.typed) && parts.contains(&Part::Bare('~')) => {
                return Err(unsupported("~ after ="));
            }
            parts => parts,
        };
        for &part in parts {
            match part {
                Part::Bare(character) => field.get_or_insert_default().push((character, false)),
                Part::Quoted(character) => field.get_or_insert_default().push((character, true)),
                Part::Quote => _ = field.get_or_insert_default(),
                Part::Variable { variable, quoted } => {
                    for character in self.value(variable).chars() {
                        if character == ' ' && !quoted {
                            fields.extend(field.take());
                        } else {
                            field.get_or_insert_default().push((character, quoted));
                        }
                    }
                }
            }
        }
        fields.extend(field);
        Ok(fields)
    }

    fn value(&self, variable: Variable) -> String {
        match variable {
            Variable::Status => self.status.to_string(),
            Variable::Home => self.home.clone(),
            Variable::Folder => self.folder.clone(),
            Variable::PreviousFolder => self.previous_folder.clone(),
            Variable::User => self.user().to_owned(),
        }
    }

    /// The paths that match, in byte order.
    fn glob(&self, field: &Field, meter: &mut Meter) -> Result<Vec<String>, Stop> {
        let mut paths = vec![String::new()];
        let mut after_wildcard = false;
        for (index, name) in field.split(|&(character, _)| character == '/').enumerate() {
            meter.charge(paths.len(), Meter::VISIT)?;
            for path in paths.iter_mut().filter(|_| index > 0) {
                if !(after_wildcard && path.ends_with('/')) {
                    path.push('/');
                }
            }
            if !has_wildcard(name) {
                paths.iter_mut().for_each(|path| path.push_str(&text(name)));
                continue;
            }
            after_wildcard = true;
            let wildcard = Wildcard::new(&escaped(name), false)?;
            let mut longer = Vec::new();
            for path in &paths {
                meter.charge(path.len(), Meter::VISIT / 10)?;
                let folder = self.tree.find(&self.folder, &format!("{path}."));
                for entry in folder.and_then(|folder| self.tree.list(&folder)).unwrap_or_default() {
                    let visible = !entry.starts_with('.') || name[0].0 == '.';
                    if wildcard.matches(&entry, meter)? && visible {
                        longer.push(format!("{path}{entry}"));
                    }
                }
                if longer.len() > MAX_WORDS {
                    return Err(too_many_words());
                }
            }
            paths = longer;
        }
        meter.charge(paths.iter().map(String::len).sum(), Meter::VISIT / 10)?;
        paths.retain(|path| self.tree.find(&self.folder, path).is_ok());
        paths.sort();
        Ok(paths)
    }
}

fn has_wildcard(field: &Field) -> bool {
    field.iter().any(|&(character, quoted)| !quoted && "*?[".contains(character))
}

fn text(field: &Field) -> String {
    field.iter().map(|&(character, _)| character).collect()
}

fn escaped(field: &Field) -> String {
    field.iter().flat_map(|&(c, quoted)| quoted.then_some('\\').into_iter().chain([c])).collect()
}
