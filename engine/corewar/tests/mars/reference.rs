//! A slow, obvious MARS that shares no logic with the real one: the ICWS'94 draft, with the single
//! pointer cell that pMARS gives an indirect operand under read and write limits.

use std::collections::VecDeque;

use tickwright_corewar::{Instruction, Mode, Modifier, Opcode, Settings, Warrior};

const A: usize = 0;
const B: usize = 1;

pub struct Reference {
    settings: Settings,
    warriors: Vec<Warrior>,
    pub core: Vec<Instruction>,
    pub queues: Vec<VecDeque<u32>>,
    /// Each warrior's own copy: a store goes to every warrior that shares the cell.
    pub pspaces: Vec<Vec<u32>>,
    pub budget: u64,
    pub cycle: u64,
    pub is_over: bool,
    first_mover: usize,
}

fn field(cell: &mut Instruction, field: usize) -> &mut u32 {
    if field == A { &mut cell.a } else { &mut cell.b }
}

impl Reference {
    pub fn new(settings: &Settings, warriors: &[Warrior]) -> Self {
        let mut pspace = vec![0; settings.pspace_size as usize];
        pspace[0] = settings.core_size - 1;
        Self {
            settings: settings.clone(),
            warriors: warriors.to_vec(),
            core: Vec::new(),
            queues: Vec::new(),
            pspaces: vec![pspace; warriors.len()],
            budget: 0,
            cycle: 0,
            is_over: true,
            first_mover: 0,
        }
    }

    pub fn begin(&mut self, positions: &[u32], first_mover: usize) {
        let size = self.settings.core_size;
        self.core = vec![Instruction::EMPTY; size as usize];
        self.queues.clear();
        for (warrior, position) in self.warriors.iter().zip(positions) {
            for (offset, cell) in (0..).zip(&warrior.code) {
                self.core[((position + offset) % size) as usize] = *cell;
            }
            self.queues.push([(position + warrior.start) % size].into());
        }
        self.budget = self.warriors.len() as u64 * u64::from(self.settings.max_cycles);
        (self.cycle, self.is_over, self.first_mover) = (0, false, first_mover);
    }

    pub fn run(&mut self, cycles: u64) {
        let count = self.warriors.len();
        for _ in 0..cycles {
            for warrior in (self.first_mover..count).chain(0..self.first_mover) {
                if self.queues[warrior].is_empty() {
                    continue;
                }
                if self.is_over {
                    return;
                }
                self.take_turn(warrior);
            }
            self.cycle += 1;
            if self.is_over {
                return;
            }
        }
    }

    fn take_turn(&mut self, warrior: usize) {
        let alive = self.alive();
        self.execute(warrior);
        let died = self.queues[warrior].is_empty();
        let cost = if died { 2 + (self.budget - 1) / alive } else { 1 };
        self.budget = self.budget.saturating_sub(cost);
        self.is_over = self.budget == 0 || (died && self.alive() < 2);
        if self.is_over {
            let survivors = self.alive() as u32 % self.settings.core_size;
            for (pspace, queue) in self.pspaces.iter_mut().zip(&self.queues) {
                pspace[0] = if queue.is_empty() { 0 } else { survivors };
            }
        }
    }

    fn alive(&self) -> u64 {
        self.queues.iter().filter(|queue| !queue.is_empty()).count() as u64
    }

    fn fold(&self, pointer: u32, limit: u32) -> u32 {
        let folded = pointer % limit;
        if folded > limit / 2 { folded + self.settings.core_size - limit } else { folded }
    }

    fn at(&mut self, address: u32) -> &mut Instruction {
        &mut self.core[(address % self.settings.core_size) as usize]
    }

    fn add_to(&mut self, address: u32, which: usize, amount: u32) {
        let size = self.settings.core_size;
        let number = field(self.at(address), which);
        *number = (*number + amount) % size;
    }

    /// The read address, the write address, and a copy of the cell read.
    fn operand(&mut self, pc: u32, mode: Mode, number: u32) -> (u32, u32, Instruction) {
        let Settings { core_size, read_limit, write_limit, .. } = self.settings;
        let (mut read, mut write) = (self.fold(number, read_limit), self.fold(number, write_limit));
        let which = match mode.symbol() {
            '#' => return (pc, pc, *self.at(pc)),
            '$' => return (pc + read, pc + write, *self.at(pc + read)),
            '*' | '{' | '}' => A,
            _ => B,
        };
        if "<{>}".contains(mode.symbol()) {
            read = write;
        }
        let pointer = pc + read;
        if "<{".contains(mode.symbol()) {
            self.add_to(pointer, which, core_size - 1);
        }
        read += *field(self.at(pointer), which);
        write += *field(self.at(pointer), which);
        (read, write) = (self.fold(read, read_limit), self.fold(write, write_limit));
        let copy = *self.at(pc + read);
        if ">}".contains(mode.symbol()) {
            self.add_to(pointer, which, 1);
        }
        (pc + read, pc + write, copy)
    }

    fn execute(&mut self, warrior: usize) {
        use Opcode::*;
        let Settings { core_size: size, pspace_size, max_processes, .. } = self.settings;
        let pc = self.queues[warrior].pop_front().unwrap();
        let Instruction { opcode, modifier, a_mode, b_mode, a, b } = *self.at(pc);
        let (jump, _, source) = self.operand(pc, a_mode, a);
        let (_, address, target) = self.operand(pc, b_mode, b);
        let pairs: &[_] = match modifier {
            Modifier::A => &[(A, A)],
            Modifier::B => &[(B, B)],
            Modifier::AB => &[(A, B)],
            Modifier::BA => &[(B, A)],
            _ if matches!(opcode, Ldp | Stp) => &[(B, B)],
            Modifier::F | Modifier::I => &[(A, A), (B, B)],
            Modifier::X => &[(A, B), (B, A)],
        };
        let values =
            pairs.iter().map(|&(from, to)| ([source.a, source.b][from], [target.a, target.b][to]));
        let all = |test: &dyn Fn(u32, u32) -> bool| values.clone().all(|(x, y)| test(x, y));
        let is_equal = if modifier == Modifier::I { source == target } else { all(&|x, y| x == y) };

        for (&(_, to), (x, y)) in pairs.iter().zip(values.clone()) {
            let value = match opcode {
                Mov => x,
                Add => (y + x) % size,
                Sub => (y + size - x) % size,
                Mul => (u64::from(y) * u64::from(x) % u64::from(size)) as u32,
                Div if x != 0 => y / x,
                Mod if x != 0 => y % x,
                Djn => (*field(self.at(address), to) + size - 1) % size,
                Ldp => self.pspaces[warrior][(x % pspace_size) as usize],
                Stp => {
                    self.store(warrior, (y % pspace_size) as usize, x);
                    continue;
                }
                _ => continue,
            };
            *field(self.at(address), to) = value;
        }
        if (opcode, modifier) == (Mov, Modifier::I) {
            *self.at(address) = source;
        }

        let queue = &mut self.queues[warrior];
        let next = match opcode {
            Dat => return,
            Div | Mod if !all(&|x, _| x != 0) => return,
            Jmp => jump,
            Jmz if all(&|_, y| y == 0) => jump,
            Jmn if !all(&|_, y| y == 0) => jump,
            Djn if !all(&|_, y| (y + size - 1) % size == 0) => jump,
            Cmp | Seq if is_equal => pc + 2,
            Sne if !is_equal => pc + 2,
            Slt if all(&|x, y| x < y) => pc + 2,
            _ => pc + 1,
        };
        queue.push_back(next % size);
        if opcode == Spl && queue.len() < max_processes as usize {
            queue.push_back(jump % size);
        }
    }

    fn store(&mut self, warrior: usize, index: usize, value: u32) {
        let pin = self.warriors[warrior].pin;
        for (other, pspace) in self.pspaces.iter_mut().enumerate() {
            if other == warrior || (index != 0 && pin.is_some() && self.warriors[other].pin == pin)
            {
                pspace[index] = value;
            }
        }
    }
}
