//! Turns a panic into a raise, with its place.

use std::backtrace::Backtrace;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::failure::{Frame, Raised};

static TRACING: AtomicBool = AtomicBool::new(false);
static LATEST: Mutex<Option<Raised>> = Mutex::new(None);

pub fn set_tracing(tracing: bool) {
    TRACING.store(tracing, Ordering::Relaxed);
}

pub fn is_tracing() -> bool {
    TRACING.load(Ordering::Relaxed)
}

/// Keeps panics for [`catch`] instead of printing them.
pub fn listen() {
    panic::set_hook(Box::new(|info| {
        let payload = info.payload();
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        let mut frames =
            if is_tracing() { frames(&Backtrace::force_capture().to_string()) } else { Vec::new() };
        frames.extend(info.location().filter(|_| frames.is_empty()).map(|at| Frame {
            file: at.file().to_owned(),
            line: at.line() as usize,
            column: at.column() as usize,
            function: String::new(),
        }));
        let raised = Raised { types: names(), message: message.unwrap_or_default().to_owned(), frames };
        *LATEST.lock().unwrap_or_else(PoisonError::into_inner) = Some(raised);
    }));
}

fn names() -> Vec<String> {
    vec!["panic".into(), "Panic".into()]
}

pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Raised> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|_| {
        let latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner).take();
        latest.unwrap_or_else(|| Raised { types: names(), ..Raised::default() })
    })
}

/// Proofs count on overflow checks and debug assertions, which `RUSTFLAGS` can turn off whatever the profile says.
pub fn are_checks_on() -> bool {
    let overflows = || catch(|| std::hint::black_box(u8::MAX) + 1).is_err();
    cfg!(debug_assertions) && overflows()
}

/// The frames in the copy of the user's source. A backtrace has no interface but its text.
fn frames(backtrace: &str) -> Vec<Frame> {
    let lines: Vec<_> = backtrace.lines().map(str::trim).collect();
    let frame = |pair: &[&str]| {
        let mut place = pair[1].strip_prefix("at ")?.rsplitn(3, ':');
        let (column, line, file) = (place.next()?.parse().ok()?, place.next()?.parse().ok()?, place.next()?);
        let function = pair[0].split_once(": ").map_or(pair[0], |(_, name)| name).to_owned();
        // The crate's `main` is the harness's.
        let is_generated = function.contains("__claimant") || function.split("::").skip(1).eq(["main"]);
        (file.contains("/mirror/") && !is_generated).then(|| Frame {
            file: file.to_owned(),
            line,
            column,
            function,
        })
    };
    lines.windows(2).rev().filter_map(frame).collect()
}
