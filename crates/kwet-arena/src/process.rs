//! How much memory this process can have, and how much processor time it has used.

use std::time::Duration;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

/// Address space that stacks and the allocator reserve, and mostly leave unused.
#[cfg(unix)]
const RESERVED_BYTES: u64 = 200 << 20;

/// The machine's memory, and that of the process's control group, as Slurm and containers set it.
fn system_limits() -> Option<Vec<u64>> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, ProcessRefreshKind::nothing());
    let group = system.process(id).and_then(|process| process.cgroup_limits());
    Some(group.map(|group| group.total_memory).into_iter().chain([system.total_memory()]).collect())
}

/// The least of the machine's memory and the process's limits, in bytes.
pub fn memory_limit() -> u64 {
    let mut limits = system_limits().unwrap_or_default();
    // A system that does not say gives 0.
    limits.retain(|&bytes| bytes > 0);
    #[cfg(unix)]
    {
        use rustix::process::{Resource, getrlimit};
        limits.extend(getrlimit(Resource::As).current.map(|bytes| bytes.saturating_sub(RESERVED_BYTES)));
        limits.extend(getrlimit(Resource::Data).current);
    }
    limits.into_iter().min().unwrap_or(u64::MAX)
}
/// On all threads since the process began, or zero if the system does not say.
pub fn cpu_time() -> Duration {
    let milliseconds = || {
        let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
        let wanted = ProcessRefreshKind::nothing().with_cpu().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        Some(system.process(id)?.accumulated_cpu_time())
    };
    Duration::from_millis(milliseconds().unwrap_or(0))
}
