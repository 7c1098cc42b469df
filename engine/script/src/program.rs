//! Source that has been compiled.

use std::sync::Arc;

use mlua::chunk::Compiler;
use xxhash_rust::xxh3::{xxh3_64, xxh3_128_with_seed};

use crate::{Fault, FaultKind, loops};

/// A script's source, compiled once for any number of [`Script`](crate::Script)s. Cloning is cheap.
#[derive(Clone, Debug)]
pub struct Program(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    name: String,
    source: String,
    bytecode: Vec<u8>,
    digest: u128,
}

impl Program {
    /// The longest source, in bytes.
    const SOURCE_BYTES_MAX: usize = 512 << 10;

    /// Compiles `source`, which messages will call `name`. Bytecode is never accepted.
    pub fn compile(name: &str, source: &str) -> Result<Self, Fault> {
        let refuse = |cause: String| Err(Fault::new(FaultKind::Syntax, cause).at(name, None));
        if source.len() > Self::SOURCE_BYTES_MAX {
            let limit = Self::SOURCE_BYTES_MAX >> 10;
            return refuse(format!("the script is over the limit of {limit} KiB"));
        }
        // Luau would take it for the end of the source.
        if source.contains('\0') {
            return refuse("the script holds a zero byte, so it is not text".to_owned());
        }
        let code = source.strip_prefix('\u{feff}').unwrap_or(source);
        let code = if code.starts_with("#!") { format!("--{code}") } else { code.to_owned() };
        // Steps are counted in this bytecode, so stored replays depend on these options. Checkpoints
        // need the names of upvalues, which level 2 keeps.
        let compiler = Compiler::new().set_optimization_level(1).set_debug_level(2);
        // The user's own text goes first, so that no message speaks of the rewritten loops.
        let bytecode = (compiler.compile(&code))
            .and_then(|_| compiler.compile(loops::in_key_order(&code)))
            .map_err(|error| {
                let located = format!("{name}:{}", Fault::from(error).message);
                Fault::new(FaultKind::Syntax, located).at(name, None)
            })?;
        let digest = xxh3_128_with_seed(source.as_bytes(), xxh3_64(name.as_bytes()));
        let (name, source) = (name.to_owned(), source.to_owned());
        Ok(Self(Arc::new(Compiled { name, source, bytecode, digest })))
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its text, as it was given.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    pub(crate) fn bytecode(&self) -> &[u8] {
        &self.0.bytecode
    }

    pub(crate) fn digest(&self) -> u128 {
        self.0.digest
    }

    /// The digest is not proof against an adversary, so a match is confirmed.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.name() == other.name() && self.source() == other.source())
    }
}
