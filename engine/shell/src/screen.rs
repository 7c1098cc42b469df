//! Turns output into text that is safe to draw.

/// Expands tabs, and shows other control characters and invalid UTF-8 as `�`, so that no file can
/// send commands to the player's real terminal.
pub(crate) fn show(output: &[u8]) -> String {
    let mut screen = String::with_capacity(output.len());
    let mut column = 0;
    for character in String::from_utf8_lossy(output).replace("\r\n", "\n").chars() {
        let (shown, count) = match character {
            '\t' => (' ', 8 - column % 8),
            '\n' => ('\n', 1),
            _ if character.is_control() => (char::REPLACEMENT_CHARACTER, 1),
            _ => (character, 1),
        };
        screen.extend(std::iter::repeat_n(shown, count));
        column = if shown == '\n' { 0 } else { column + count };
    }
    screen
}
