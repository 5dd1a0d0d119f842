//! What the machine's processes are using. Reading them all is slow, so every watcher shares one reading.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

const SHELF_LIFE: Duration = Duration::from_millis(100);

pub struct Vitals {
    pub(crate) taken: Instant,
    system: System,
}

impl Vitals {
    pub(crate) fn now() -> Self {
        let (taken, mut system) = (Instant::now(), System::new());
        let facts = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::All, false, facts.with_cwd(UpdateKind::Always));
        Self { taken, system }
    }

    pub fn recent() -> Arc<Self> {
        static LATEST: Mutex<Option<Arc<Vitals>>> = Mutex::new(None);
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|vitals| vitals.taken.elapsed() >= SHELF_LIFE);
        latest.get_or_insert_with(|| Arc::new(Self::now())).clone()
    }

    /// By parentage, which also finds those that have left the process group.
    pub(crate) fn tree(&self, root: Pid) -> Vec<&Process> {
        let mut tree: Vec<_> = self.system.process(root).into_iter().collect();
        let mut next = 0;
        while let Some(parent) = tree.get(next).map(|process| process.pid()) {
            tree.extend(self.system.processes().values().filter(|process| process.parent() == Some(parent)));
            next += 1;
        }
        tree
    }

    /// The processor time that has been used by the living processes that work in the folder.
    pub fn processor_time_in(&self, folder: &Path) -> Duration {
        let works_here = |it: &&Process| it.cwd().is_some_and(|cwd| cwd.starts_with(folder));
        let processes = self.system.processes().values().filter(works_here);
        Duration::from_millis(processes.map(Process::accumulated_cpu_time).sum())
    }
}
