//! The VMs that scripts share.

use std::{
    cell::Cell,
    collections::BTreeMap,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use mlua::{Function, Lua, chunk::ChunkMode};

use crate::{Fault, Limits, Program, Script, checkpoint::Realm, library::Library, raw};

/// The memory account of what no script owns. Luau has 255 more, which are a VM's places.
pub(crate) const COMMON: u8 = 0;
/// A VM this large takes no more scripts, since a full collection stops all of them.
const ROOMY_BYTES_MAX: usize = 16 << 20;
/// A script that leaves more than this behind is collected at once.
const LEFT_BYTES_MAX: usize = 256 << 10;

/// Starts [`Script`]s, and packs them into VMs. Scripts of one VM run one at a time, so give each
/// thread a sandbox of its own.
#[derive(Default)]
pub struct Sandbox {
    vms: Vec<SharedVm>,
    /// The VM that last had room.
    current: usize,
    total_bytes: Arc<AtomicUsize>,
}

impl Sandbox {
    /// A sandbox with no VM yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A sandbox that keeps its VMs' memory, garbage included, added to `total_bytes`.
    pub fn counted_in(total_bytes: Arc<AtomicUsize>) -> Self {
        Self { total_bytes, ..Self::default() }
    }

    /// Runs the top level of `program`, as one call at the time `now`, in seconds since 1970.
    /// `seed` starts its `math.random`.
    pub fn start(
        &mut self,
        program: &Program,
        limits: Limits,
        seed: u64,
        now: f64,
    ) -> Result<Script, Fault> {
        if !self.vms.get(self.current).is_some_and(SharedVm::has_room) {
            // Those that nobody uses any more give their memory back.
            self.vms.retain(|vm| Arc::strong_count(&vm.0) > 1);
            self.current = self.vms.iter().position(SharedVm::has_room).unwrap_or(self.vms.len());
            if self.current == self.vms.len() {
                self.vms.push(SharedVm(Arc::new(Mutex::new(Vm::new(self.total_bytes.clone())?))));
            }
        }
        Script::start(self.vms[self.current].clone(), program, limits, seed, now)
    }
}

#[derive(Clone)]
pub(crate) struct SharedVm(Arc<Mutex<Vm>>);

impl SharedVm {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Vm> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn has_room(&self) -> bool {
        let vm = self.lock();
        !vm.free_accounts.is_empty() && vm.lua.used_memory() < ROOMY_BYTES_MAX
    }
}

pub(crate) struct Vm {
    pub(crate) library: Library,
    /// Each program that a script here uses, so that they share its code.
    loaded: BTreeMap<u128, Loaded>,
    free_accounts: Vec<u8>,
    total_bytes: Arc<AtomicUsize>,
    /// Its own part of that.
    counted_bytes: Cell<usize>,
    pub(crate) lua: Lua,
}

struct Loaded {
    program: Program,
    top_level: Function,
    users: u32,
}

impl Vm {
    fn new(total_bytes: Arc<AtomicUsize>) -> mlua::Result<Self> {
        let lua = Lua::new();
        let library = Library::build(&lua)?;
        raw::count_steps(&lua);
        let (loaded, free_accounts) = (BTreeMap::new(), (1..=255).collect());
        Ok(Self { library, loaded, free_accounts, total_bytes, counted_bytes: 0.into(), lua })
    }

    /// Gives a new script its memory account, its globals, and its own copy of the top level.
    pub(crate) fn admit(&mut self, program: &Program) -> mlua::Result<(u8, Realm, Function)> {
        let account = *self.free_accounts.last().expect("the sandbox chose a VM with room");
        // A table's growth is booked to the account that made it.
        let realm = self.on_account(account, ROOMY_BYTES_MAX, || Realm::new(self))?;
        let top_level = match self.loaded.get(&program.digest()) {
            Some(loaded) if loaded.program.is_same(program) => loaded.top_level.clone(),
            _ => (self.lua.load(program.bytecode()))
                .set_name(format!("={}", program.name()))
                .set_mode(ChunkMode::Binary)
                // Loading looks names up ahead of time in trusted globals, and these are not.
                .set_environment(self.lua.create_table()?)
                .into_function()?,
        };
        let copy = top_level.deep_clone()?;
        let loaded = Loaded { program: program.clone(), top_level, users: 0 };
        self.loaded.entry(program.digest()).or_insert(loaded).users += 1;
        self.free_accounts.pop();
        Ok((account, realm, copy))
    }

    pub(crate) fn dismiss(&mut self, program: &Program, account: u8) {
        self.free_accounts.push(account);
        if let Some(loaded) = self.loaded.get_mut(&program.digest()) {
            loaded.users -= 1;
            if loaded.users == 0 {
                self.loaded.remove(&program.digest());
            }
        }
        // Only a call makes the collector run, and none may come.
        if self.loaded.is_empty() || raw::bytes_in(&self.lua, account) > LEFT_BYTES_MAX {
            self.live_bytes(account);
        }
    }

    /// Runs `work` with its allocations booked to `account`, and refused well past `allowance` bytes.
    pub(crate) fn on_account<R>(
        &self,
        account: u8,
        allowance: usize,
        work: impl FnOnce() -> R,
    ) -> R {
        let limit = |bytes| self.lua.set_memory_limit(bytes).expect("mlua made this VM");
        // The collector lets garbage grow to the size of the whole heap, which is not this
        // script's doing. This only bounds a single step: the meter has the exact limit.
        limit(self.lua.used_memory().saturating_mul(2).saturating_add(allowance.saturating_mul(3)));
        raw::use_account(&self.lua, account);
        let result = work();
        raw::use_account(&self.lua, COMMON);
        limit(0);
        self.count(self.lua.used_memory());
        result
    }

    /// The bytes of `account` that are not garbage.
    pub(crate) fn live_bytes(&self, account: u8) -> usize {
        // Luau has no finalisers, so a collection cannot fail.
        let _ = self.lua.gc_collect();
        self.count(self.lua.used_memory());
        raw::bytes_in(&self.lua, account)
    }

    fn count(&self, bytes: usize) {
        // The sum wraps back when the VM has shrunk.
        self.total_bytes.fetch_add(bytes.wrapping_sub(self.counted_bytes.replace(bytes)), Relaxed);
    }
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.count(0);
    }
}
