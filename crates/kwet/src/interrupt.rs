//! Ctrl-C, SIGTERM, and the SIGHUP of a terminal that closes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::context::Context;
use crate::failure::{Failure, Outcome};

/// From now on, those signals set the returned flag and do not end the process.
pub fn flag(context: &Context<'_>) -> Outcome<Arc<AtomicBool>> {
    let flag = context.stop.clone();
    for signal in [SIGINT, SIGTERM].into_iter().chain(hangup()) {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|error| Failure::Other(format!("cannot catch Ctrl-C: {error}")))?;
    }
    Ok(flag)
}

/// `None` under `nohup`, which asks that the work go on.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe call tells whether a signal is ignored")]
fn hangup() -> Option<i32> {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills in the present one.
    let action = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &raw mut action);
        action
    };
    (action.sa_sigaction != libc::SIG_IGN).then_some(libc::SIGHUP)
}

#[cfg(not(unix))]
fn hangup() -> Option<i32> {
    None
}

/// How a command that watched `flag` ends.
pub fn outcome(flag: &AtomicBool) -> Outcome {
    if flag.load(Ordering::Relaxed) { Err(Failure::Interrupted) } else { Ok(()) }
}
