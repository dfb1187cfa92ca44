//! Lists the pools whose times depend on the conditions of a benchmark, so that the report can warn
//! of it. Add a new pool to every list below that describes it. For example, `queue` is in three of
//! the four.

use patternbench_results::game::Factor;

use super::script::Script;
use crate::suite::{HEAP_LAYOUT_CAVEAT, Workload};

/// The pools that put each object in its own `Box`. A fragmented heap spreads those objects out,
/// which slows the pool. `array` is not here, since it stores its objects inline.
const BOXES_EACH_OBJECT: &[&str] = &[
    "allocate",
    "list",
    "queue",
    "generic",
    "generic-checked",
    "growing-queue",
];

/// The pools that create every object in `with_capacity`, and in which taking or returning one
/// takes time in proportion to the size of the pool. The report warns that their times depend on
/// the capacity. A pool that grows on demand does not belong here, even if it scans.
const PREFILLED_LINEAR_TIME: &[&str] = &["list", "array"];

/// The pools that create every object in `with_capacity`, and take or return one in constant time.
/// `cold-start` uses this list, to warn that filling the pool takes longer at a larger capacity.
const PREFILLED_CONSTANT_TIME: &[&str] = &["queue"];

/// Those of `PREFILLED_CONSTANT_TIME` in which a shot takes the object that has been idle for
/// longest. `scale` uses this list, to warn that the memory touched depends on the capacity.
const PREFILLED_FIFO: &[&str] = &["queue"];

impl Workload<Script> {
    pub(in crate::suite) fn warn_about_heap_layout(self) -> Self {
        self.depends_on(Factor::HeapLayout, BOXES_EACH_OBJECT, HEAP_LAYOUT_CAVEAT)
    }

    /// Warns, for each pool in [`PREFILLED_LINEAR_TIME`]: "The time of POOL depends on CAUSE."
    pub(in crate::suite) fn warn_about_prefilled_linear_time(self, cause: &str) -> Self {
        self.warn_about_capacity(PREFILLED_LINEAR_TIME, |pool| {
            format!("The time of `{pool}` depends on {cause}.")
        })
    }

    /// For a workload that times the filling of the pool.
    pub(super) fn warn_about_prefilled_constant_time(self) -> Self {
        self.warn_about_capacity(PREFILLED_CONSTANT_TIME, |pool| {
            format!(
                "`{pool}` builds an object for every slot, so its time depends on the capacity."
            )
        })
    }

    /// For a workload whose objects outgrow the CPU's caches.
    pub(super) fn warn_about_fifo_reuse(self) -> Self {
        self.warn_about_capacity(PREFILLED_FIFO, |pool| {
            format!(
                "`{pool}` takes its idle objects in turn, so the memory it touches depends on the \
                 capacity."
            )
        })
    }

    fn warn_about_capacity(mut self, pools: &[&str], sentence: impl Fn(&str) -> String) -> Self {
        for pool in pools {
            self = self.depends_on(Factor::Capacity, &[pool], &sentence(pool));
        }
        self
    }
}
