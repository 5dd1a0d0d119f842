//! Which paths of a copy have been touched, so that a large one need not be searched after each run. Linux only.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;

/// The kernel queues an event before the call that caused it returns, so none is still on its way once a run has ended.
pub struct Sentry {
    events: OwnedFd,
    folders: HashMap<i32, PathBuf>,
}

impl Sentry {
    /// None if the user has no watches left.
    pub fn over(folders: Vec<PathBuf>) -> Option<Self> {
        let events = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
        let writes =
            WatchFlags::ALL_EVENTS - WatchFlags::ACCESS - WatchFlags::OPEN - WatchFlags::CLOSE_NOWRITE;
        let watch = |folder: PathBuf| Some((inotify::add_watch(&events, &folder, writes).ok()?, folder));
        let folders = folders.into_iter().map(watch).collect::<Option<_>>()?;
        Some(Self { events, folders })
    }

    /// Since it was last asked, each with its folder. None once it has lost track.
    pub fn touched(&self) -> Option<HashSet<PathBuf>> {
        let (mut buffer, mut touched) = ([MaybeUninit::uninit(); 4096], HashSet::new());
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        loop {
            let event = match reader.next() {
                Err(Errno::WOULDBLOCK) => return Some(touched),
                event => event.ok()?,
            };
            if event
                .events()
                .intersects(ReadFlags::QUEUE_OVERFLOW | ReadFlags::IGNORED | ReadFlags::MOVE_SELF)
            {
                return None;
            }
            let folder = self.folders.get(&event.wd())?;
            touched.extend(event.file_name().map(|name| folder.join(OsStr::from_bytes(name.to_bytes()))));
            touched.insert(folder.clone());
        }
    }
}
