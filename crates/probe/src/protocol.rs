//! What patternbench and a benchmark program say to each other.
//!
//! They talk over a loopback socket, one line at a time, so the program may print what it likes.
//! The program announces each benchmark that it reaches, and waits. patternbench sends any number
//! of other commands, and then [`Command::Next`].

use std::fmt::{self, Write};
use std::str::{FromStr, SplitWhitespace};

/// The variable that holds the port to connect to, a space, and the token to greet with.
pub const CHANNEL_VARIABLE: &str = "PATTERNBENCH_CHANNEL";
/// The variable that holds a number from which the heap's layout is chosen. 0 leaves it alone.
pub const LAYOUT_VARIABLE: &str = "PATTERNBENCH_LAYOUT";
/// The variable that holds the seed of the program's random bytes, on Linux.
pub const SEED_VARIABLE: &str = "PATTERNBENCH_SEED";

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Go on to the next benchmark.
    Next,
    Run(Request),
    /// Do not call this function of a `criterion_group!` when its turn comes.
    Skip(Entry),
    /// The answer to [`Message::Paused`].
    Step(Step),
    /// Has a paused routine's process fill the gaps in its heap. The routine then pauses again.
    FillHeapGaps,
}

/// What a paused routine does next.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Runs so many iterations without counting them, which is much faster.
    Run(u64),
    /// Counts one or more samples of so many iterations, and has callgrind write a file for each.
    Count(Vec<u64>),
    Stop,
}

/// One call of a benchmark's closure: a warm-up, and then samples of equal length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub task: Task,
    /// The iterations before the first sample.
    pub warm_up: u64,
    /// The iterations of each sample.
    pub iterations: u64,
    pub samples: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// Takes ever longer samples, to find how long an iteration takes and who does its work. The
    /// request's numbers are not used.
    Trial,
    Time,
    CountHeap,
    /// Counts the heap, and also notes the call stack of each allocation.
    FindSites,
    /// Takes one [`Step`] at a time, as patternbench says. The request's numbers are not used.
    TakeSteps,
}

/// The kind of `Bencher` method that a benchmark calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// `iter`: nothing runs between iterations.
    Plain,
    /// `iter_batched` and its like: setup runs between iterations, and is not measured.
    Batched,
    /// `iter_custom`: the routine has its own loop, and reports its own time.
    Custom,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// The first line. `counts_heap` says whether the global allocator is the wrapped one.
    Hello {
        token: String,
        process: u32,
        counts_heap: bool,
    },
    /// The program has reached this benchmark.
    Benchmark(Announcement),
    /// Opens the reply to a trial: criterion's `Option<Throughput>`, as `Debug` writes it.
    Throughput(String),
    /// So many equal samples in a row.
    Samples(u64, Sample),
    Site(Site),
    /// The routine waits for a [`Step`].
    Paused,
    /// The request is served. `has_wall_time` is false for another `Measurement` than the default.
    Done {
        method: Method,
        has_wall_time: bool,
    },
    /// The benchmark called no `Bencher` method that the probe knows.
    NotSampled,
}

/// A benchmark's id, and what its code is made of.
#[derive(Clone, Debug, PartialEq)]
pub struct Announcement {
    pub id: String,
    /// The entry of its closure.
    pub entry: Entry,
    /// The entry of the function that sets it up, if `criterion_group!` names that function.
    pub group_function: Option<Entry>,
    /// Whether its closure has captured any variable.
    pub has_captures: bool,
    /// The name of the type of its input, which is `()` if it has none.
    pub input_type: String,
}

/// The place of a function in its program: see [`crate::entry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entry(pub i64);

/// What one sample measured. The figures that its task does not take are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sample {
    pub iterations: u64,
    /// The time of the routine, as criterion takes it.
    pub nanos: u64,
    pub disturbance: Disturbance,
    /// The time of the whole sample, setup included.
    pub elapsed_nanos: u64,
    /// CPU time during the routine: of the benchmark's thread, of the process's other threads,
    /// and of child processes.
    pub own_cpu_nanos: u64,
    pub other_cpu_nanos: u64,
    pub child_cpu_nanos: u64,
    pub allocations: u64,
    /// Those of `allocations` that other threads made.
    pub other_allocations: u64,
    pub bytes: u64,
    /// The most that was held at once, above what was held when the sample began.
    pub peak_bytes: u64,
}

/// What other programs did to one sample.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Disturbance {
    /// The part of its time in which the system kept the thread off the CPU against its will.
    ///
    /// It is 0 if the thread also chose to wait, as for a file or another thread. That is part of
    /// its work, and the two kinds of waiting cannot be told apart.
    pub lost_nanos: u64,
    /// The higher of the readings just before and just after it.
    pub contention: Contention,
}

/// A reading that rises when another hardware thread uses the same CPU core. What a free core gives
/// depends on the CPU's model, so a reading means something only beside another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contention(pub u64);

/// A call stack that allocated, with its totals over all samples.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Site {
    pub allocations: u64,
    pub bytes: u64,
    /// What it held at the highest peak.
    pub peak_bytes: u64,
    /// As `std::backtrace::Backtrace` prints it in full.
    pub backtrace: String,
}

const TASKS: [Task; 5] = [
    Task::Trial,
    Task::Time,
    Task::CountHeap,
    Task::FindSites,
    Task::TakeSteps,
];
const METHODS: [Method; 3] = [Method::Plain, Method::Batched, Method::Custom];

impl Sample {
    /// Every field, in the order in which they are sent.
    fn fields(&mut self) -> [&mut u64; 12] {
        [
            &mut self.iterations,
            &mut self.nanos,
            &mut self.disturbance.lost_nanos,
            &mut self.disturbance.contention.0,
            &mut self.elapsed_nanos,
            &mut self.own_cpu_nanos,
            &mut self.other_cpu_nanos,
            &mut self.child_cpu_nanos,
            &mut self.allocations,
            &mut self.other_allocations,
            &mut self.bytes,
            &mut self.peak_bytes,
        ]
    }
}

impl fmt::Display for Command {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Next => write!(f, "next"),
            Self::Skip(entry) => write!(f, "skip {}", entry.0),
            Self::FillHeapGaps => write!(f, "fill-gaps"),
            Self::Step(Step::Run(iterations)) => write!(f, "run-uncounted {iterations}"),
            Self::Step(Step::Count(samples)) => {
                write!(f, "count")?;
                samples.iter().try_for_each(|sample| write!(f, " {sample}"))
            }
            Self::Step(Step::Stop) => write!(f, "stop"),
            Self::Run(Request {
                task,
                warm_up,
                iterations,
                samples,
            }) => {
                write!(f, "run {task:?} {warm_up} {iterations} {samples}")
            }
        }
    }
}

impl Command {
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = Words(line.split_whitespace());
        match words.word()? {
            "next" => Some(Self::Next),
            "skip" => Some(Self::Skip(Entry(words.value()?))),
            "fill-gaps" => Some(Self::FillHeapGaps),
            "run-uncounted" => Some(Self::Step(Step::Run(words.value()?))),
            "count" => {
                let samples = std::iter::from_fn(|| words.value()).collect();
                Some(Self::Step(Step::Count(samples)))
            }
            "stop" => Some(Self::Step(Step::Stop)),
            "run" => Some(Self::Run(Request {
                task: words.one_of(&TASKS)?,
                warm_up: words.value()?,
                iterations: words.value()?,
                samples: words.value()?,
            })),
            _ => None,
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hello {
                token,
                process,
                counts_heap,
            } => {
                write!(f, "hello {token} {process} {counts_heap}")
            }
            Self::Benchmark(announcement) => {
                let entry = announcement.entry.0;
                let group_function = match announcement.group_function {
                    Some(Entry(distance)) => distance.to_string(),
                    None => "none".into(),
                };
                let has_captures = announcement.has_captures;
                let input_type = to_hex(announcement.input_type.as_bytes());
                let id = to_hex(announcement.id.as_bytes());
                write!(
                    f,
                    "benchmark {entry} {group_function} {has_captures} {input_type} {id}"
                )
            }
            Self::Throughput(text) => write!(f, "throughput {}", to_hex(text.as_bytes())),
            Self::Samples(count, mut sample) => {
                write!(f, "samples {count}")?;
                sample
                    .fields()
                    .iter()
                    .try_for_each(|field| write!(f, " {field}"))
            }
            Self::Site(Site {
                allocations,
                bytes,
                peak_bytes,
                backtrace,
            }) => {
                let backtrace = to_hex(backtrace.as_bytes());
                write!(f, "site {allocations} {bytes} {peak_bytes} {backtrace}")
            }
            Self::Paused => write!(f, "paused"),
            Self::Done {
                method,
                has_wall_time,
            } => write!(f, "done {method:?} {has_wall_time}"),
            Self::NotSampled => write!(f, "not-sampled"),
        }
    }
}

impl Message {
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = Words(line.split_whitespace());
        match words.word()? {
            "hello" => Some(Self::Hello {
                token: words.value()?,
                process: words.value()?,
                counts_heap: words.value()?,
            }),
            "benchmark" => Some(Self::Benchmark(Announcement {
                entry: Entry(words.value()?),
                group_function: words.value().map(Entry),
                has_captures: words.value()?,
                input_type: words.text()?,
                id: words.text()?,
            })),
            "throughput" => Some(Self::Throughput(words.text()?)),
            "samples" => {
                let count = words.value()?;
                let mut sample = Sample::default();
                for field in sample.fields() {
                    *field = words.value()?;
                }
                Some(Self::Samples(count, sample))
            }
            "site" => Some(Self::Site(Site {
                allocations: words.value()?,
                bytes: words.value()?,
                peak_bytes: words.value()?,
                backtrace: words.text()?,
            })),
            "paused" => Some(Self::Paused),
            "done" => Some(Self::Done {
                method: words.one_of(&METHODS)?,
                has_wall_time: words.value()?,
            }),
            "not-sampled" => Some(Self::NotSampled),
            _ => None,
        }
    }
}

/// The words of a line that are still to be read.
struct Words<'a>(SplitWhitespace<'a>);

impl<'a> Words<'a> {
    fn word(&mut self) -> Option<&'a str> {
        self.0.next()
    }

    fn value<T: FromStr>(&mut self) -> Option<T> {
        self.word()?.parse().ok()
    }

    fn one_of<T: Copy + fmt::Debug>(&mut self, choices: &[T]) -> Option<T> {
        let word = self.word()?;
        choices
            .iter()
            .copied()
            .find(|choice| format!("{choice:?}") == word)
    }

    /// Text may be empty if it is the last word of its line.
    fn text(&mut self) -> Option<String> {
        String::from_utf8(from_hex(self.word().unwrap_or_default())?).ok()
    }
}

/// Any bytes as one word.
pub fn to_hex(bytes: &[u8]) -> String {
    let mut word = String::new();
    for byte in bytes {
        write!(word, "{byte:02x}").expect("a string takes any text");
    }
    word
}

pub fn from_hex(word: &str) -> Option<Vec<u8>> {
    let byte_at = |start: usize| u8::from_str_radix(word.get(start..start + 2)?, 16).ok();
    (0..word.len()).step_by(2).map(byte_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_id_survives_its_line() {
        for id in ["", "two words", "line\nbreak", "총알/풀: benchmark"] {
            let message = Message::Benchmark(Announcement {
                id: id.into(),
                entry: Entry(-7),
                group_function: None,
                has_captures: true,
                input_type: "(u8, &str)".into(),
            });
            assert!(!message.to_string().contains('\n'));
            assert_eq!(Message::parse(&message.to_string()), Some(message));
        }
    }

    #[test]
    fn every_figure_of_a_sample_keeps_its_place() {
        let mut sample = Sample::default();
        for (field, value) in sample.fields().into_iter().zip(1..) {
            *field = value;
        }
        let message = Message::Samples(7, sample);
        assert_eq!(Message::parse(&message.to_string()), Some(message));
    }
}
