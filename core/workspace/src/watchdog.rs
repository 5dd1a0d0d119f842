//! Holds a process and its descendants to a time and a memory limit.

use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessStatus};

use crate::process::Lost;
use crate::vitals::Vitals;

/// Time spent waiting for a busy processor does not count, up to this many times the limit.
const MAX_SLOWDOWN: u32 = 20;

pub struct Watchdog {
    root: Pid,
    /// The top of what is killed.
    doomed: Pid,
    patience: Duration,
    memory_limit: u64,
    started: Instant,
    checked: Instant,
    /// The tree's processor time at the last check.
    computed: Duration,
    spent: Duration,
}

impl Watchdog {
    pub fn new(root: u32, patience: Duration, memory_limit: u64) -> Self {
        let now = Instant::now();
        Self {
            root: Pid::from_u32(root),
            doomed: Pid::from_u32(root),
            patience,
            memory_limit,
            started: now,
            checked: now,
            computed: Duration::ZERO,
            spent: Duration::ZERO,
        }
    }

    /// The whole tree is still measured, but only this process and its descendants are killed.
    pub fn killing_only(self, branch: u32) -> Self {
        Self { doomed: Pid::from_u32(branch), ..self }
    }

    /// Kills the tree if it is past a limit, and says which.
    pub fn check(&mut self) -> Option<Lost> {
        let vitals = Some(Vitals::recent()).filter(|vitals| vitals.taken > self.checked)?;
        let tree = vitals.tree(self.root);

        let waited = vitals.taken - std::mem::replace(&mut self.checked, vitals.taken);
        let computed = Duration::from_millis(tree.iter().map(|it| it.accumulated_cpu_time()).sum());
        let progress = computed.saturating_sub(std::mem::replace(&mut self.computed, computed));
        let is_busy = tree.iter().any(|process| process.status() == ProcessStatus::Run);
        self.spent += if is_busy { progress.min(waited) } else { waited };

        let lost = if tree.iter().map(|process| process.memory()).sum::<u64>() > self.memory_limit {
            Lost::Memory
        } else if self.spent > self.patience || self.started.elapsed() / MAX_SLOWDOWN > self.patience {
            Lost::Timeout
        } else {
            return None;
        };
        for process in Vitals::now().tree(self.doomed) {
            process.kill();
        }
        Some(lost)
    }
}
