//! Ending cleanly: no child outlives claimant, and an interrupt never cuts a write short.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use rustix::process::{Pid, Signal, kill_process_group};

const INTERRUPTED: i32 = 130;

/// Nothing of ours runs after SIGKILL, so a shell waits for our end of its input to close and then cleans up.
const REAPER: &str = r#"
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for tree in "$1"/worktree-*/*; do [ -f "$tree/.git" ] && git -C "$tree" worktree remove -f -f "$tree"; done
rm -rf -- "$1"
"#;

/// A git worktree in a folder with this prefix, in the temporary folder, is also taken off its repository's list.
pub const WORKTREE_PREFIX: &str = "worktree-";

struct Leftovers {
    groups: BTreeSet<u32>,
    folder: PathBuf,
    reaper: Child,
}

static LEFTOVERS: Mutex<Option<Leftovers>> = Mutex::new(None);
static ALIVE: RwLock<()> = RwLock::new(());

/// Holds off an interrupt's exit. Once one has begun this never returns, so that a runner which it killed is not
/// taken for a crash and recorded.
pub fn uninterrupted() -> RwLockReadGuard<'static, ()> {
    ALIVE.read().unwrap_or_else(PoisonError::into_inner)
}

/// Makes SIGINT, SIGTERM and SIGHUP clean up and exit with 130.
pub fn handle_interrupts() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        let _forever = ALIVE.write();
        clean_up();
        std::process::exit(INTERRUPTED);
    })?)
}

/// Kills every child and removes the temporary folder.
pub fn clean_up() {
    if let Some(mut leftovers) = lock().take() {
        // Waiting closes its input first.
        let _ = leftovers.reaper.wait();
    }
}

/// A private folder that is removed when claimant ends, however it ends.
pub fn temporary_folder() -> io::Result<PathBuf> {
    with_leftovers(|leftovers| Ok(leftovers.folder.clone()))
}

/// Starts a child that leads a process group of its own. End it with [`kill`].
pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _alive = uninterrupted();
    let child = command.process_group(0).spawn()?;
    with_leftovers(|leftovers| {
        leftovers.groups.insert(child.id());
        leftovers.tell_reaper()
    })?;
    Ok(child)
}

/// Kills the child and everything that it started.
pub fn kill(child: &mut Child) {
    drop(Group(Pid::from_child(child)));
    // The user's code may have left the group.
    let _ = child.kill();
    let _ = child.wait();
}

/// A process group that a child has started. It is killed when this is dropped, or when claimant ends.
pub struct Group(Pid);

impl Group {
    pub fn adopt(leader: u32) -> io::Result<Self> {
        let pid = i32::try_from(leader).ok().and_then(Pid::from_raw).filter(|pid| !pid.is_init());
        let group = Self(pid.ok_or(io::ErrorKind::InvalidInput)?);
        let _alive = uninterrupted();
        with_leftovers(|leftovers| {
            leftovers.groups.insert(leader);
            leftovers.tell_reaper()
        })?;
        Ok(group)
    }

    pub fn leader(&self) -> u32 {
        self.0.as_raw_pid().unsigned_abs()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = kill_process_group(self.0, Signal::KILL);
        if let Some(leftovers) = lock().as_mut() {
            leftovers.groups.remove(&self.leader());
            let _ = leftovers.tell_reaper();
        }
    }
}

fn lock() -> MutexGuard<'static, Option<Leftovers>> {
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn with_leftovers<T>(act: impl FnOnce(&mut Leftovers) -> io::Result<T>) -> io::Result<T> {
    let mut slot = lock();
    match slot.as_mut() {
        Some(leftovers) => act(leftovers),
        None => act(slot.insert(Leftovers::start()?)),
    }
}

impl Leftovers {
    fn start() -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("claimant-").tempdir()?.keep().canonicalize()?;
        let reaper = Command::new("/bin/sh")
            .args([Path::new("-c"), Path::new(REAPER), Path::new("claimant-reaper"), &folder])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(Self { groups: BTreeSet::new(), folder, reaper })
    }

    fn tell_reaper(&mut self) -> io::Result<()> {
        let line = self.groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
        self.reaper.stdin.as_mut().map_or(Ok(()), |input| input.write_all(line.as_bytes()))
    }
}
