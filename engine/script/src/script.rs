//! One running script.

use mlua::{Function, MultiValue, Table, Value};

use crate::{
    Checkpoint, Fault, FaultKind, Json, Limits, Program, Returned,
    checkpoint::{self, Realm},
    json, library,
    meter::{self, Luck, Peak},
    raw,
    vm::{SharedVm, Vm},
};

/// How many times its memory limit a script may take during a call.
const PEAK_FACTOR: usize = 4;
/// The most that a byte of JSON becomes in Lua, as in `[{},{},{}]`.
const BYTES_PER_JSON_BYTE: usize = 32;
/// The most results that a call gives.
const RESULTS_MAX: usize = 4;

/// A [`Program`] with its own globals, dice and limits. Get one from a [`Sandbox`](crate::Sandbox).
pub struct Script {
    /// After a fatal fault, that fault.
    realm: Result<Realm, Box<Fault>>,
    program: Program,
    limits: Limits,
    luck: Luck,
    printed: Vec<String>,
    account: u8,
    /// Telling garbage from what it keeps takes a full collection, which waits for this many bytes.
    audit_at: usize,
    /// A lower limit on what it keeps.
    ration: Option<usize>,
    vm: SharedVm,
}

impl Script {
    pub(crate) fn start(
        vm: SharedVm,
        program: &Program,
        limits: Limits,
        seed: u64,
        now: f64,
    ) -> Result<Self, Fault> {
        let (account, realm, top_level) = vm.lock().admit(program)?;
        let globals = realm.globals.clone();
        let mut script = Self {
            realm: Ok(realm),
            program: program.clone(),
            limits,
            luck: Luck { seed, draws: 0 },
            printed: Vec::new(),
            account,
            audit_at: 0,
            ration: None,
            vm,
        };
        script
            .run(now, &[], move |_| top_level.set_environment(globals).and(Ok(Some(top_level))))?;
        if let Ok(realm) = &script.realm {
            checkpoint::name_functions(&script.vm.lock(), realm);
        }
        Ok(script)
    }

    /// Whether the global `name` is a function.
    pub fn defines(&self, name: &str) -> bool {
        let _vm = self.vm.lock();
        self.realm.as_ref().is_ok_and(|realm| function(&realm.globals, name).is_some())
    }

    /// Fails unless it [`defines`](Self::defines) the function `name`. The message shows it with
    /// these `parameters`.
    pub fn require(&self, name: &str, parameters: &str) -> Result<(), Fault> {
        let cause = format!("the script must define the function {name}({parameters})");
        let missing = || Fault::new(FaultKind::Runtime, cause).at(self.program.name(), None);
        if self.defines(name) { Ok(()) } else { Err(missing()) }
    }

    /// Calls the global function `name` at the time `now`, in seconds since 1970, and gives its
    /// first four results, less any `nil`s at their end. After an error the script keeps its
    /// globals as they then were, and can be called again unless the fault
    /// [is fatal](Fault::is_fatal).
    pub fn call(
        &mut self,
        name: &str,
        arguments: &[&Json],
        now: f64,
    ) -> Result<Vec<Returned>, Fault> {
        self.run(now, arguments, |globals| Ok(function(globals, name))).and_then(|results| {
            let cause = || format!("there is no function `{name}`");
            results.ok_or_else(|| {
                Fault::new(FaultKind::Runtime, cause()).at(self.program.name(), None)
            })
        })
    }

    /// Takes the lines that the last call printed, or the top level if there has been none.
    pub fn take_printed(&mut self) -> Vec<String> {
        std::mem::take(&mut self.printed)
    }

    /// Changes its limits, from its next call on.
    pub fn set_limits(&mut self, limits: Limits) {
        (self.limits, self.audit_at) = (limits, 0);
    }

    /// From its next call on, it is killed if it keeps more than `bytes`, even within its limit.
    /// `None` lifts that.
    pub fn ration(&mut self, bytes: Option<usize>) {
        if self.ration.is_none() && bytes.is_some() {
            self.audit_at = 0;
        }
        self.ration = bytes;
    }

    /// Its globals, the locals that its functions use, and its dice. `None` if they are not plain
    /// data (see [`Checkpoint`]), or would take more than about `bytes_max`.
    pub fn checkpoint(&self, bytes_max: usize) -> Option<Checkpoint> {
        checkpoint::save(&self.vm.lock(), self.realm.as_ref().ok()?, self.luck, bytes_max)
    }

    /// Takes on the state in `checkpoint`. The script must have just been started, with the seed
    /// and time of the one that was saved. After an error its state is unspecified.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), Fault> {
        self.take_on(checkpoint, None)
    }

    /// Like [`restore`](Self::restore), for an edit of the script that was saved. `old_start` is that
    /// script's state just after its start; what it has not changed since keeps this one's value.
    pub fn carry_over(&mut self, state: &Checkpoint, old_start: &Checkpoint) -> Result<(), Fault> {
        self.take_on(state, Some(old_start))
    }

    fn take_on(&mut self, state: &Checkpoint, old_start: Option<&Checkpoint>) -> Result<(), Fault> {
        let (vm, realm) = (self.vm.lock(), self.realm.as_ref().map_err(|fault| (**fault).clone())?);
        let allowance = self.limits.memory.saturating_mul(PEAK_FACTOR);
        let restore = || checkpoint::restore(&vm, realm, state, old_start);
        self.luck = vm.on_account(self.account, allowance, restore)?;
        Ok(())
    }

    /// `None` if `choose` finds nothing to call.
    fn run(
        &mut self,
        now: f64,
        arguments: &[&Json],
        choose: impl FnOnce(&Table) -> mlua::Result<Option<Function>>,
    ) -> Result<Option<Vec<Returned>>, Fault> {
        let (vm, realm) = (self.vm.lock(), self.realm.as_ref().map_err(|fault| (**fault).clone())?);
        let Limits { steps, memory, time } = self.limits;
        let given: usize = arguments.iter().map(|json| json.as_str().len()).sum();
        let allowance =
            memory.saturating_mul(PEAK_FACTOR).saturating_add(given * BYTES_PER_JSON_BYTE);
        let peak = Peak::new(self.account, allowance);
        let (result, mut call) = meter::measure(self.limits, peak, self.luck, now, || {
            vm.on_account(self.account, allowance, || {
                choose(&realm.globals)?.map(|chosen| protected(&vm, chosen, arguments)).transpose()
            })
        });
        (self.luck, self.printed) = (call.luck, call.printed);
        let kept_max = self.ration.map_or(memory, |ration| ration.min(memory));
        let mut kept = 0;
        if raw::bytes_in(&vm.lua, self.account) > self.audit_at.max(kept_max) {
            kept = vm.live_bytes(self.account);
            self.audit_at = kept + kept_max / 2;
            if kept > kept_max {
                call.stopped = Some(FaultKind::Memory);
            }
        }
        let fault = match (call.stopped, result) {
            (None, Ok(results)) => return Ok(results),
            (None, Err(fault)) => fault,
            (Some(kind), _) => Fault::new(
                kind,
                match kind {
                    FaultKind::Steps => format!("the call used up its budget of {steps} steps"),
                    FaultKind::Time => format!("the call took over {time:?} of processor time"),
                    _ if kept > kept_max && kept <= memory => format!(
                        "memory is short, and the script kept more than its share of {} KiB",
                        kept_max >> 10
                    ),
                    _ => format!("the script outgrew its memory limit of {} KiB", memory >> 10),
                },
            ),
        };
        let fault = fault.at(self.program.name(), call.line);
        if fault.is_fatal() {
            self.realm = Err(Box::new(fault.clone()));
            vm.live_bytes(self.account);
        }
        Err(fault)
    }
}

fn function(globals: &Table, name: &str) -> Option<Function> {
    globals.raw_get(name).ok()
}

fn protected(vm: &Vm, function: Function, arguments: &[&Json]) -> Result<Vec<Returned>, Fault> {
    let Vm { lua, library, .. } = vm;
    let mut values = MultiValue::with_capacity(arguments.len() + 2);
    values.extend([function, library.describe_error.clone()].map(Value::Function));
    for argument in arguments {
        values.push_back(json::decode(lua, argument, &library.array_mark)?);
    }
    let (succeeded, first, second, third, fourth): (bool, Value, Value, Value, Value) =
        library.xpcall.call(values)?;
    if !succeeded {
        library::screen(&first);
        return Err(Fault::new(FaultKind::Runtime, first.to_string()?));
    }
    let results: [Value; RESULTS_MAX] = [first, second, third, fourth];
    let count = results.iter().rposition(|value| !value.is_nil()).map_or(0, |last| last + 1);
    Ok(results[..count].iter().map(|value| Returned::of(value, &library.array_mark)).collect())
}

impl Drop for Script {
    fn drop(&mut self) {
        // Its globals must be garbage before the VM collects.
        self.realm = Err(Box::new(Fault::new(FaultKind::Runtime, "")));
        self.vm.lock().dismiss(&self.program, self.account);
    }
}
