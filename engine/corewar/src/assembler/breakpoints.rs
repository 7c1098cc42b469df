//! `;break`, `;trace` and `;debug`: comments that mark instructions for a debugger.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Directive {
    Break,
    Trace { on: bool },
    Debug { on: bool },
}

impl Directive {
    /// Reads a comment from its first two words.
    pub fn read(word: &str, argument: &str) -> Option<Self> {
        let on = !argument.eq_ignore_ascii_case("off");
        [("break", Self::Break), ("trace", Self::Trace { on }), ("debug", Self::Debug { on })]
            .into_iter()
            .find_map(|(name, directive)| word.eq_ignore_ascii_case(name).then_some(directive))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Marking {
    #[default]
    Nothing,
    Next,
    Everything,
}

/// Decides which instructions are marked.
#[derive(Default)]
pub(crate) struct Marker {
    marking: Marking,
    ignores_directives: bool,
}

impl Marker {
    pub fn obey(&mut self, directive: Directive) {
        match directive {
            Directive::Debug { on } => self.ignores_directives = !on,
            _ if self.ignores_directives => {}
            Directive::Break => self.marking = Marking::Next,
            Directive::Trace { on: true } => self.marking = Marking::Everything,
            Directive::Trace { on: false } => self.marking = Marking::Nothing,
        }
    }

    /// Moves on by one instruction, and says whether that one is marked.
    pub fn mark_instruction(&mut self) -> bool {
        let marking = self.marking;
        if marking == Marking::Next {
            self.marking = Marking::Nothing;
        }
        marking != Marking::Nothing
    }
}
