//! What this machine can spare.

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use crate::{
    lab::{Error, Result},
    strategy::Entrant,
    world::Map,
};

/// The most that one job plans to use, however much is free.
const MAX_ALLOWANCE: u64 = 12_000_000_000;
/// What a job plans to use when the system gives no figure.
const BLIND_ALLOWANCE: u64 = 2_000_000_000;
/// The entities of a simulation, and the tables of the simple strategies.
const BYTES_PER_CELL: usize = 100;

/// The bytes that this process could still take, if the system says.
#[derive(Clone, Copy, Debug)]
struct FreeMemory(Option<u64>);

impl FreeMemory {
    fn measure() -> Self {
        let Ok(mut system) = System::new() else {
            return Self(address_space_room());
        };
        system.refresh_memory();
        // sysinfo gives 0 where it cannot tell.
        let machine = Some(system.available_memory()).filter(|&bytes| bytes > 0);
        Self(
            [machine, cgroup_room(&mut system), address_space_room()]
                .into_iter()
                .flatten()
                .min(),
        )
    }

    /// Half of what is free. The other half covers buffers while they grow.
    fn allowance(self) -> usize {
        let bytes = self
            .0
            .map_or(BLIND_ALLOWANCE, |free| (free / 2).min(MAX_ALLOWANCE));
        usize::try_from(bytes).unwrap_or(usize::MAX)
    }

    /// How many times `needed` bytes fit. A lone user may take all that is free, and is never refused on a guess.
    fn room_for(self, needed: usize) -> Option<usize> {
        let fits = self.0.is_none_or(|free| needed as u64 <= free);
        fits.then(|| (self.allowance() / needed.max(1)).max(1))
    }
}

/// What the tightest control group around this process leaves, as under Slurm or in a container.
fn cgroup_room(system: &mut System) -> Option<u64> {
    if !cfg!(target_os = "linux") {
        return None;
    }
    let pid = sysinfo::get_current_pid().ok()?;
    system.refresh_processes_specifics(
        ProcessesToUpdate::Some(&[pid]),
        false,
        ProcessRefreshKind::nothing(),
    );
    // In some containers only the root group's files are to be seen.
    let limits = system
        .process(pid)
        .and_then(sysinfo::Process::cgroup_limits)
        .or_else(|| system.cgroup_limits())?;
    // A group's free memory counts its file cache as used, so go by its limit.
    (limits.total_memory > 0).then(|| limits.total_memory.saturating_sub(limits.rss))
}

/// Half of a `ulimit -v`, since the allocator and the threads reserve much that they never touch.
fn address_space_room() -> Option<u64> {
    #[cfg(target_os = "linux")]
    return rustix::process::getrlimit(rustix::process::Resource::As)
        .current
        .map(|limit| limit / 2);
    #[cfg(not(target_os = "linux"))]
    None
}

/// The most memory that one job should plan to use.
pub(crate) fn memory_allowance() -> usize {
    FreeMemory::measure().allowance()
}

/// The memory past which a search should be stopped. There is no such limit when the system gives no figure.
pub(crate) fn memory_limit() -> usize {
    let free = FreeMemory::measure();
    free.0.map_or(usize::MAX, |_| free.allowance())
}

/// The bytes that this process could still take, if the system says.
#[cfg(feature = "python")]
pub(crate) fn free_memory() -> Option<u64> {
    FreeMemory::measure().0
}

/// The most bytes that one simulation on `map` needs.
pub(crate) fn world_memory(map: &Map, entrants: &[Entrant]) -> usize {
    let of_strategies: usize = entrants.iter().map(|entrant| entrant.memory(map)).sum();
    map.maze.size().area() * BYTES_PER_CELL + of_strategies
}

/// How many simulations on `map` fit in memory at once. It is an error if none does.
pub(crate) fn room_for_worlds(map: &Map, entrants: &[Entrant]) -> Result<usize> {
    let size = map.maze.size();
    let needed = world_memory(map, entrants);
    let free = FreeMemory::measure();
    free.room_for(needed).ok_or(Error::Memory {
        size,
        needed: needed as u64,
        free: free.0.unwrap_or_default(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_refused_only_on_a_known_figure() {
        const GB: usize = 1_000_000_000;
        let four = FreeMemory(Some(4 * GB as u64));
        assert_eq!(
            [GB / 2, 3 * GB, 5 * GB].map(|needed| four.room_for(needed)),
            [Some(4), Some(1), None]
        );
        assert_eq!(
            [GB / 2, 50 * GB].map(|needed| FreeMemory(None).room_for(needed)),
            [Some(4), Some(1)]
        );
    }
}
