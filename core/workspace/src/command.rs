//! A command of the user's, run to its end under a time and a memory limit.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use crate::process::Lost;
use crate::redaction::redact;
use crate::shutdown;
use crate::watchdog::Watchdog;

const CHECKUP: Duration = Duration::from_millis(100);
const KEPT_OUTPUT: usize = 16 * 1024;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Waiting for a busy processor does not count.
    pub time: Duration,
    /// In bytes, for the command and all that it starts.
    pub memory: u64,
}

#[derive(Debug)]
pub struct Finished {
    /// How it ended, or the limit at which it was stopped.
    pub status: Result<ExitStatus, Lost>,
    /// The end of what it printed, on stdout and stderr.
    pub output: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.as_ref().is_ok_and(ExitStatus::success)
    }
}

/// A line for the shell, to be run in `folder`.
pub fn shell(line: &str, folder: &Path) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]).current_dir(folder);
    command
}

/// Runs it with no input. Nothing that it started is left running.
pub fn run(mut command: Command, limits: Limits) -> io::Result<Finished> {
    let (output, theirs) = io::pipe()?;
    rustix::io::ioctl_fionbio(&output, true)?;
    command.stdin(Stdio::null()).stdout(theirs.try_clone()?).stderr(theirs);
    let mut child = shutdown::spawn(&mut command)?;
    drop(command);
    let mut tail = Tail { pipe: Some(output), kept: VecDeque::new() };
    let status = supervise(&mut child, &mut tail, limits);
    shutdown::kill(&mut child);
    while tail.read() {}
    Ok(Finished { status: status?, output: redact(&String::from_utf8_lossy(tail.kept.make_contiguous())) })
}

fn supervise(child: &mut Child, tail: &mut Tail, limits: Limits) -> io::Result<Result<ExitStatus, Lost>> {
    let (mut watchdog, mut last_checkup) =
        (Watchdog::new(child.id(), limits.time, limits.memory), Instant::now());
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(Ok(status));
        }
        if last_checkup.elapsed() > CHECKUP {
            if let Some(limit) = watchdog.check() {
                return Ok(Err(limit));
            }
            last_checkup = Instant::now();
        }
        tail.wait();
        tail.read();
    }
}

struct Tail {
    /// Until it closes.
    pipe: Option<PipeReader>,
    kept: VecDeque<u8>,
}

impl Tail {
    fn wait(&self) {
        let mut watched: Vec<_> = self.pipe.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        // The pipe closes just before the command's status can be read.
        let milliseconds = if watched.is_empty() { 1 } else { 20 };
        let _ = poll(&mut watched, Some(&Timespec { tv_sec: 0, tv_nsec: milliseconds * 1_000_000 }));
    }

    /// Says whether it read all that it had room for.
    fn read(&mut self) -> bool {
        let mut chunk = [0; KEPT_OUTPUT];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(0)) => self.pipe = None,
            Some(Ok(length)) => {
                self.kept.extend(&chunk[..length]);
                self.kept.drain(..self.kept.len().saturating_sub(KEPT_OUTPUT));
                return length == KEPT_OUTPUT;
            }
            _ => {}
        }
        false
    }
}
