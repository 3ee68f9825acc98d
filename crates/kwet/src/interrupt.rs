//! Ctrl-C and SIGTERM.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::{Failure, Outcome};

/// From now on, those signals set the returned flag and do not end the process.
pub fn flag() -> Outcome<Arc<AtomicBool>> {
    let flag = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, flag.clone())
            .map_err(|error| Failure::Other(format!("cannot catch Ctrl-C: {error}")))?;
    }
    Ok(flag)
}

/// How a command that watched `flag` ends.
pub fn outcome(flag: &AtomicBool) -> Outcome {
    if flag.load(Ordering::Relaxed) { Err(Failure::Interrupted) } else { Ok(()) }
}
