//! A child that exchanges lines on descriptors 3 and 4, under a time and a memory limit.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use command_fds::{CommandFdExt, FdMapping};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::redaction::redact;
use crate::shutdown;

const TICK: Duration = Duration::from_millis(40);
const KEPT_OUTPUT: usize = 16 * 1024;
const MAX_LINE: usize = 32 * 1024 * 1024;

/// Why a child is of no further use.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Lost {
    #[error("it ran past the time limit")]
    Timeout,
    #[error("it ran past the memory limit")]
    Memory,
    #[error("its answer is longer than 32 MB")]
    Oversized,
    #[error("{0}")]
    Ended(String),
    #[error("it broke the contract: {0}")]
    Garbled(String),
    #[error("{0}")]
    Faulty(String),
}

pub struct Process {
    child: Child,
    requests: PipeWriter,
    replies: PipeReader,
    /// Its stdout and stderr, until they close.
    output: Option<PipeReader>,
    output_tail: VecDeque<u8>,
    received: Vec<u8>,
    memory_limit: u64,
    last_checkup: Instant,
}

impl Process {
    pub fn spawn(command: Command, memory_limit: u64) -> io::Result<Self> {
        Self::connect(command, memory_limit, |command, requests, replies| {
            let mappings = vec![
                FdMapping { parent_fd: requests.into(), child_fd: 3 },
                FdMapping { parent_fd: replies.into(), child_fd: 4 },
            ];
            command.fd_mappings(mappings).map(drop).map_err(io::Error::other)
        })
    }

    /// For a program that exchanges its lines on stdin and stdout instead.
    pub fn spawn_filter(command: Command, memory_limit: u64) -> io::Result<Self> {
        Self::connect(command, memory_limit, |command, requests, replies| {
            command.stdin(requests).stdout(replies);
            Ok(())
        })
    }

    fn connect(
        mut command: Command,
        memory_limit: u64,
        attach: impl FnOnce(&mut Command, PipeReader, PipeWriter) -> io::Result<()>,
    ) -> io::Result<Self> {
        let (their_requests, requests) = io::pipe()?;
        let (replies, their_replies) = io::pipe()?;
        let (output, their_output) = io::pipe()?;
        rustix::io::ioctl_fionbio(&requests, true)?;
        rustix::io::ioctl_fionbio(&replies, true)?;
        rustix::io::ioctl_fionbio(&output, true)?;
        command.stdin(Stdio::null()).stdout(their_output.try_clone()?).stderr(their_output);
        attach(&mut command, their_requests, their_replies)?;
        Ok(Self {
            child: shutdown::spawn(&mut command)?,
            requests,
            replies,
            output: Some(output),
            output_tail: VecDeque::new(),
            received: Vec::new(),
            memory_limit,
            last_checkup: Instant::now(),
        })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Sends `unsent`, which may be empty, and waits for the next line.
    pub fn exchange(&mut self, mut unsent: &[u8], patience: Duration) -> Result<Vec<u8>, Lost> {
        let deadline = Instant::now() + patience;
        let mut searched = 0;
        loop {
            match self.requests.write(unsent) {
                Ok(sent) => unsent = &unsent[sent..],
                Err(error) if is_transient(&error) => {}
                Err(_) => return Err(self.ending()),
            }
            // A line that comes early must wait, or the rest of the message would never be sent.
            let end = memchr::memchr(b'\n', &self.received[searched..]);
            if let Some(at) = end.filter(|_| unsent.is_empty()) {
                let rest = self.received.split_off(searched + at + 1);
                return Ok(std::mem::replace(&mut self.received, rest));
            }
            let known = self.received.len();
            searched += end.unwrap_or(known - searched);
            if known > MAX_LINE {
                return Err(Lost::Oversized);
            }
            if Instant::now() > deadline {
                return Err(Lost::Timeout);
            }
            self.wait(!unsent.is_empty());
            self.drain_output();
            // Asked before the read, so that its last words are not missed. A grandchild may hold the pipe open.
            let exited = self.checkup()?;
            let closed = (&self.replies).take(MAX_LINE as u64).read_to_end(&mut self.received).is_ok();
            if (exited || closed) && self.received.len() == known {
                return Err(self.ending());
            }
        }
    }

    /// The end of what it has printed.
    pub fn output(&mut self) -> String {
        self.drain_output();
        redact(&String::from_utf8_lossy(self.output_tail.make_contiguous()))
    }

    fn wait(&self, writing: bool) {
        let mut watched = vec![PollFd::new(&self.replies, PollFlags::IN)];
        watched.extend(self.output.as_ref().map(|output| PollFd::new(output, PollFlags::IN)));
        watched.extend(writing.then(|| PollFd::new(&self.requests, PollFlags::OUT)));
        // An interrupted wait is only a short one.
        let _ = poll(&mut watched, Some(&Timespec { tv_sec: 0, tv_nsec: TICK.subsec_nanos().into() }));
    }

    fn drain_output(&mut self) {
        let mut chunk = [0; KEPT_OUTPUT];
        match self.output.as_mut().map(|output| output.read(&mut chunk)) {
            Some(Ok(0)) => self.output = None,
            Some(Ok(length)) => {
                self.output_tail.extend(&chunk[..length]);
                self.output_tail.drain(..self.output_tail.len().saturating_sub(KEPT_OUTPUT));
            }
            _ => {}
        }
    }

    /// Enforces the memory limit once a tick, and says whether the child has exited.
    fn checkup(&mut self) -> Result<bool, Lost> {
        if self.last_checkup.elapsed() < TICK {
            return Ok(false);
        }
        self.last_checkup = Instant::now();
        let pid = sysinfo::Pid::from_u32(self.child.id());
        let mut system = System::new();
        let memory_only = ProcessRefreshKind::nothing().without_tasks().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, memory_only);
        if system.process(pid).is_some_and(|process| process.memory() > self.memory_limit) {
            return Err(Lost::Memory);
        }
        Ok(matches!(self.child.try_wait(), Ok(Some(_))))
    }

    fn ending(&mut self) -> Lost {
        // A dying process closes its pipes just before its status can be read.
        let deadline = Instant::now() + Duration::from_secs(2);
        while Instant::now() < deadline {
            self.drain_output();
            if let Ok(Some(status)) = self.child.try_wait() {
                return Lost::Ended(match status.signal() {
                    Some(_) => format!("the process was killed by {status}"),
                    None => format!("the process ended with {status}"),
                });
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        Lost::Ended("the process closed its connection to claimant".into())
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted)
}

impl Drop for Process {
    fn drop(&mut self) {
        shutdown::kill(&mut self.child);
    }
}
