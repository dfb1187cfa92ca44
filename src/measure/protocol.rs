//! What passes between a session and a worker, which may be another version of patternbench.
//!
//! The worker is started as `PROGRAM __worker FOLDER`. It reads `request.json` there and appends
//! one JSON reply a line to `replies.jsonl`, leaving its standard streams to criterion and to the
//! variants. Any change that an older side would misread needs a new [`PROTOCOL`].

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::results::{Build, CaseId, Catalog, Frames, Heap, InstructionCount, Seed, Work};
use crate::suite::{Input, Room};

pub const PROTOCOL: u32 = 1;
pub const WORKER_ARGUMENT: &str = "__worker";
pub const REQUEST_FILE: &str = "request.json";
pub const REPLY_FILE: &str = "replies.jsonl";

#[derive(Serialize, Deserialize)]
pub struct Request {
    pub protocol: u32,
    pub seed: Seed,
    pub input: Option<Arc<Input>>,
    pub task: Task,
    #[serde(default)]
    pub room: Room,
    #[serde(default)]
    pub scatters_heap: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Task {
    Describe,
    /// Finds the case's answer, and with `heap` counts its allocations meanwhile.
    Check {
        case: CaseId,
        heap: bool,
    },
    /// Saves a profile for DHAT's viewer.
    Profile {
        case: CaseId,
        with_set_up: bool,
        file: PathBuf,
    },
    /// Times rivals: sets them up in one order, then runs them in another.
    Time {
        cases: Vec<CaseId>,
        run_order: Vec<usize>,
    },
    /// Times frames one by one, from a new start.
    Frames {
        case: CaseId,
        frames: Frames,
    },
    /// Counts instructions. The worker must be running under callgrind.
    Count {
        cases: Vec<CaseId>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Reply {
    /// Whatever goes wrong from here on is this case's fault.
    Started(CaseId),
    /// The case that was started cannot be measured.
    Failed(String),
    /// The request cannot be served at all.
    Refused(String),
    Described {
        build: Build,
        catalog: Catalog,
    },
    Checked {
        work: Work,
        heap: Option<Heap>,
    },
    Timed {
        case: CaseId,
        frames: Frames,
        nanos: Vec<u64>,
    },
    FrameTimes(Vec<u64>),
    /// The total and the functions are still to be read from callgrind's file for `process`.
    Counted {
        case: CaseId,
        process: u32,
        count: InstructionCount,
    },
}
