//! The ways in which GNU tools quote a name.

fn is_special(name: &str, index: usize, character: char) -> bool {
    match character {
        '#' | '~' => index == 0,
        '{' | '}' => name.len() == 1,
        _ => " !\"$&'()*;<=>?[\\^`|".contains(character),
    }
}

/// Always in quotes, such that it could be pasted into a shell.
pub(crate) fn always(name: &str) -> String {
    let fits_double_quotes = name.char_indices().all(|(index, character)| match character {
        ' ' | '\'' => true,
        '#' | '~' | '{' | '}' => is_special(name, index, character),
        _ => !is_special(name, index, character),
    });
    if name.contains('\'') && fits_double_quotes {
        format!("\"{name}\"")
    } else {
        format!("'{}'", name.replace('\'', r"'\''"))
    }
}

/// In quotes only if a shell would need them.
pub(crate) fn if_needed(name: &str) -> String {
    let needed = name.is_empty() || name.char_indices().any(|(at, c)| is_special(name, at, c));
    if needed { always(name) } else { name.to_owned() }
}

/// As [`if_needed`], where a colon follows and one in the name would mislead.
pub(crate) fn before_colon(name: &str) -> String {
    if name.contains(':') { always(name) } else { if_needed(name) }
}

/// In quotes as prose has them, with backslashes.
pub(crate) fn prose(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}
