//! Ending cleanly: no child outlives claimant, and an interrupt never cuts a write short.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};

use rustix::process::{Pid, Signal, geteuid, kill_process_group};

use crate::redaction;

const INTERRUPTED: i32 = 130;
const FOLDER_PREFIX: &str = "claimant-";
const FOLDER_SUFFIX: &str = ".run";
const FOLDER_LETTERS: usize = 8;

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
        let folder = lock().as_ref().map(|leftovers| leftovers.folder.clone());
        clean_up();
        // Other threads go on working in the folder until the exit, which this one waits for.
        let _last = folder.map(|folder| reaper(&folder, Stdio::null()).stdin(Stdio::piped()).spawn());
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
        // What cannot be removed now is no reason not to run.
        let _ = remove_abandoned();
        let (folder, lock) = locked_folder()?;
        let reaper = reaper(&folder, lock.into()).stdin(Stdio::piped()).spawn()?;
        redaction::rename_folder(&folder, "$TMPDIR");
        Ok(Self { groups: BTreeSet::new(), folder, reaper })
    }

    fn tell_reaper(&mut self) -> io::Result<()> {
        let line = self.groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
        self.reaper.stdin.as_mut().map_or(Ok(()), |input| input.write_all(line.as_bytes()))
    }
}

/// It holds the folder's lock, in place of an output, until it has done.
fn reaper(folder: &Path, lock: Stdio) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args([Path::new("-c"), Path::new(REAPER), Path::new("claimant-reaper"), folder]);
    command.stdin(Stdio::null()).stdout(lock).stderr(Stdio::null()).process_group(0);
    command
}

fn locked_folder() -> io::Result<(PathBuf, File)> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(FOLDER_PREFIX).rand_bytes(FOLDER_LETTERS).suffix(FOLDER_SUFFIX);
    builder.permissions(Permissions::from_mode(0o700));
    loop {
        let folder = builder.tempdir()?.keep();
        let lock = File::open(&folder).and_then(|lock| lock.lock().map(|()| lock));
        match lock.and_then(|lock| Ok((folder.canonicalize()?, lock))) {
            // Another run took it for abandoned before it was locked.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            locked => return locked,
        }
    }
}

/// Removes the temporary folders that no reaper holds: it was killed too, or a dying child wrote there after it.
fn remove_abandoned() -> io::Result<()> {
    let is_ours = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let letters =
            name.to_str().and_then(|it| it.strip_prefix(FOLDER_PREFIX)?.strip_suffix(FOLDER_SUFFIX));
        letters.is_some_and(|letters| letters.len() == FOLDER_LETTERS)
            && entry.metadata().is_ok_and(|it| it.is_dir() && it.uid() == geteuid().as_raw())
    };
    for folder in fs::read_dir(std::env::temp_dir())?.flatten().filter(is_ours).map(|entry| entry.path()) {
        if let Some(lock) = File::open(&folder).ok().filter(|lock| lock.try_lock().is_ok()) {
            reaper(&folder, lock.into()).status()?;
        }
    }
    Ok(())
}
