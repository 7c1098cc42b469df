//! `for k, v in t do` visits a table in the order of its hash slots, which depends on addresses and
//! on when garbage was collected. No library function is involved that could be replaced, so the
//! source is: the loop becomes `for k, v in __each(t) do`. No line moves.

/// Defined in library.luau.
const EACH: &str = " __each(";

/// `source` must be valid Luau.
pub(crate) fn in_key_order(source: &str) -> String {
    let mut insertions = Vec::new();
    // For each `in` that waits for its `do`: where it ends, and how many brackets were open.
    let mut waiting: Vec<(usize, usize)> = Vec::new();
    let mut scanner = Scanner { bytes: source.as_bytes(), at: 0, brackets: Vec::new() };
    while let Some(start) = scanner.next_word() {
        let depth = scanner.brackets.len();
        let is_awaited = waiting.last().is_some_and(|&(_, opened_at)| opened_at == depth);
        match &scanner.bytes[start..scanner.at] {
            b"in" => waiting.push((scanner.at, depth)),
            b"do" if is_awaited => {
                insertions.extend(waiting.pop().map(|(after_in, _)| (after_in, EACH)));
                insertions.push((start, ") "));
            }
            // A function written in place is its own iterator, and may hold a `do` of its own.
            b"function" if is_awaited => drop(waiting.pop()),
            _ => {}
        }
    }
    insertions.sort_unstable();
    let (mut rewritten, mut copied) = (String::with_capacity(source.len()), 0);
    for (at, text) in insertions {
        rewritten.extend([&source[copied..at], text]);
        copied = at;
    }
    rewritten + &source[copied..]
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    /// The open brackets; a backtick stands for a `{` inside an interpolated string.
    brackets: Vec<u8>,
}

impl Scanner<'_> {
    /// Moves past the next name, keyword or number, and gives its start.
    fn next_word(&mut self) -> Option<usize> {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        loop {
            let (start, byte) = (self.at, *self.bytes.get(self.at)?);
            if is_in_word(&byte) {
                self.skip_while(is_in_word);
                return Some(start);
            }
            if self.rest().starts_with(b"--") {
                self.at += 2;
                if !self.skip_long_string() {
                    self.skip_while(|byte| !matches!(byte, b'\n' | b'\r'));
                }
            } else if !self.skip_long_string() {
                self.at += 1;
                match byte {
                    b'"' | b'\'' | b'`' => self.skip_string(byte),
                    b'(' | b'[' | b'{' => self.brackets.push(byte),
                    b')' | b']' | b'}' if self.brackets.pop() == Some(b'`') => {
                        self.skip_string(b'`');
                    }
                    _ => {}
                }
            }
        }
    }

    fn rest(&self) -> &[u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    fn skip_while(&mut self, wanted: impl Fn(&u8) -> bool) {
        self.at += self.rest().iter().take_while(|byte| wanted(byte)).count();
    }

    /// Skips `[[...]]` or `[=[...]=]`, if one starts here.
    fn skip_long_string(&mut self) -> bool {
        let [b'[', rest @ ..] = self.rest() else { return false };
        let level = rest.iter().take_while(|&&byte| byte == b'=').count();
        let Some([b'[', body @ ..]) = rest.get(level..) else { return false };
        let closer = [b"]", &rest[..level], b"]"].concat();
        let length = body.windows(closer.len()).position(|window| window == closer);
        self.at += length.unwrap_or(body.len()) + 2 * closer.len();
        true
    }

    /// Skips to the closing quote, or to the next expression of an interpolated string.
    fn skip_string(&mut self, quote: u8) {
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += 1;
            match byte {
                b'\\' => self.at += if self.rest().starts_with(b"u{") { 2 } else { 1 },
                b'{' if quote == b'`' => return self.brackets.push(quote),
                _ if byte == quote => return,
                _ => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::in_key_order;

    #[test]
    fn only_loops_are_rewritten() {
        let cases = [
            "for k in< t >do end",
            "for k in< t -- do\n>do do end end",
            "for k in<{'do', [[do]], [==[]]do]==], \"\\\"do\"}>do end",
            "for k in< f(function() for j in< u >do end do end end) >do end",
            "for k in function() do end end do end",
            "print(`in {f(function() for k in< t >do end end)} do \\u{41} \\{ in`) do end",
            "--[[ in ]] inner = 'in' do end",
        ];
        for case in cases {
            let wanted = case.replace('<', " __each(").replace('>', ") ");
            assert_eq!(in_key_order(&case.replace(['<', '>'], "")), wanted);
        }
    }
}
