//! Turning a GPU's failure into an error. burn reports one only by panicking, often on a thread of its own.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use crate::{DeviceError, Processor};

struct Guards {
    active: usize,
    /// Later panics only follow from this one.
    first_cause: Option<String>,
}

fn guards() -> MutexGuard<'static, Guards> {
    static GUARDS: Mutex<Guards> = Mutex::new(Guards { active: 0, first_cause: None });
    GUARDS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The result of `work`, or else the message of the first panic on any thread meanwhile, which is not printed.
///
/// # Errors
/// That message.
pub fn catch_failure<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| match &mut *guards() {
            Guards { active: 0, .. } => usual(panic),
            Guards { first_cause, .. } => {
                let words = panic.payload_as_str().unwrap_or("no cause is given").split_whitespace();
                first_cause.get_or_insert_with(|| Vec::from_iter(words.take(100)).join(" "));
            }
        }));
    });
    guards().active += 1;
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    let mut guards = guards();
    guards.active -= 1;
    // A card's thread may fail without a word to its callers, whose answers are then not to be trusted.
    guards.first_cause.take().map_or(result.map_err(|_| "no cause is given".into()), Err)
}

impl Processor {
    /// Does `work`, which uses this processor.
    ///
    /// # Errors
    /// If it is a GPU, and fails meanwhile.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T, DeviceError> {
        if !self.is_gpu() {
            return Ok(work());
        }
        catch_failure(work).map_err(|problem| DeviceError::Failed { name: self.to_string(), problem })
    }
}
