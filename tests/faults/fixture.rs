//! A suite whose variants go wrong in every way that we know of.

use std::hint::black_box;
use std::io::Write;
use std::time::Duration;

use patternbench::{Checksum, Family, Simulation, Suite, Workload};

// The faults are numbers because a const generic parameter cannot be an enum.
const SOUND: u8 = 0;
const SKIPS_ONE: u8 = 1;
const PANICS: u8 = 2;
const ABORTS: u8 = 3;
const HANGS: u8 = 4;
const PANICS_WHEN_TIMED: u8 = 5;
const SLOW_TO_START_AND_END: u8 = 6;
const THREADED: u8 = 7;
const WASTEFUL: u8 = 8;
const USES_A_POOL: u8 = 9;
const GROWS_ONCE: u8 = 10;
const READS_THE_ENVIRONMENT: u8 = 11;
const DROPS_HALF: u8 = 12;
const WAITS_WHEN_TIMED: u8 = 13;
const RANDOM_ANSWER: u8 = 14;

/// Adds up numbers, with the fault `FAULT`.
struct Adder<const FAULT: u8> {
    frames: u64,
    sum: u64,
}

fn add(numbers: &[u64]) -> u64 {
    numbers.iter().map(black_box).sum()
}

fn busy_work() {
    (0..20_000).for_each(|number| drop(black_box(Box::new(number))));
}

impl<const FAULT: u8> Simulation for Adder<FAULT> {
    type Script = Vec<u64>;

    fn set_up(_: &Vec<u64>) -> Self {
        if FAULT == SLOW_TO_START_AND_END {
            busy_work();
        }
        Self { frames: 0, sum: 0 }
    }

    fn frame(&mut self, numbers: &Vec<u64>) {
        self.frames += 1;
        self.sum += match FAULT {
            SKIPS_ONE if self.frames == 200 => add(&numbers[1..]),
            PANICS => panic!("out of bullets"),
            ABORTS => std::process::abort(),
            HANGS => {
                std::fs::write("hanging", std::process::id().to_string()).unwrap();
                std::thread::sleep(Duration::from_secs(600));
                0
            }
            PANICS_WHEN_TIMED
                if std::fs::read_dir(worker_folder())
                    .unwrap()
                    .any(is_timing_request) =>
            {
                panic!("late")
            }
            THREADED => std::thread::scope(|scope| scope.spawn(|| add(numbers)).join().unwrap()),
            WASTEFUL => add(&black_box(numbers.clone())),
            USES_A_POOL => rayon::scope(|_| add(&black_box(numbers.clone()))),
            GROWS_ONCE if self.frames == 1 => add(&black_box(numbers.clone())),
            READS_THE_ENVIRONMENT if self.frames == 1 && std::env::var_os("EXTRA").is_some() => {
                add(&black_box(numbers.clone()))
            }
            DROPS_HALF if self.frames.is_multiple_of(2) => 0,
            WAITS_WHEN_TIMED
                if self.frames == 1
                    && std::fs::read_dir(worker_folder())
                        .unwrap()
                        .any(is_timing_request) =>
            {
                let mut log = std::fs::File::options()
                    .create(true)
                    .append(true)
                    .open("timed")
                    .unwrap();
                writeln!(log, "{}", std::process::id()).unwrap();
                while !std::fs::exists("go").unwrap() {
                    std::thread::sleep(Duration::from_millis(10));
                }
                add(numbers)
            }
            RANDOM_ANSWER => std::process::id().into(),
            _ => add(numbers),
        };
    }

    fn operations(&self) -> u64 {
        self.frames
    }

    fn dropped(&self, _: &Vec<u64>) -> u64 {
        if FAULT == DROPS_HALF {
            self.frames / 2
        } else {
            0
        }
    }

    fn checksum(&mut self, _: &Vec<u64>) -> Checksum {
        Checksum::of([self.sum])
    }
}

/// The worker's own folder.
fn worker_folder() -> String {
    std::env::args().nth(2).unwrap()
}

fn is_timing_request(entry: std::io::Result<std::fs::DirEntry>) -> bool {
    std::fs::read_to_string(entry.unwrap().path()).is_ok_and(|text| text.contains("run_order"))
}

impl<const FAULT: u8> Drop for Adder<FAULT> {
    fn drop(&mut self) {
        if FAULT == SLOW_TO_START_AND_END {
            busy_work();
        }
    }
}

/// In the fixture `wasteful`, two variants allocate more. It stands for a harmful edit.
pub fn suite(fixture: &str) -> Suite {
    let workload = |name| Workload::new(name, "?", |size, _| (1..=size.0).collect()).sizes([100]);
    let against_sound = |name| {
        workload(name)
            .variant::<Adder<SOUND>>("sound")
            .variant::<Adder<SOUND>>("twin")
    };
    let edited = match fixture {
        "wasteful" => against_sound("edited").variant::<Adder<WASTEFUL>>("edited"),
        "broken-reference" => workload("edited")
            .variant::<Adder<PANICS>>("sound")
            .variant::<Adder<SOUND>>("twin")
            .variant::<Adder<SOUND>>("edited"),
        _ => against_sound("edited").variant::<Adder<SOUND>>("edited"),
    };
    let mut family = Family::new("sum", "")
        .workload(edited)
        .workload(against_sound("wrong").variant::<Adder<SKIPS_ONE>>("skips"))
        .workload(
            workload("wrong-reference")
                .variant::<Adder<SKIPS_ONE>>("skips")
                .variant::<Adder<SOUND>>("sound")
                .variant::<Adder<SOUND>>("twin"),
        )
        .workload(
            against_sound("broken")
                .variant::<Adder<PANICS>>("panics")
                .variant::<Adder<ABORTS>>("aborts")
                .variant::<Adder<HANGS>>("hangs")
                .variant::<Adder<PANICS_WHEN_TIMED>>("late"),
        )
        .workload(against_sound("slow").variant::<Adder<SLOW_TO_START_AND_END>>("slow"))
        .workload(against_sound("threads").variant::<Adder<THREADED>>("threaded"))
        .workload(against_sound("pool").variant::<Adder<USES_A_POOL>>("pooled"))
        .workload(against_sound("grows").variant::<Adder<GROWS_ONCE>>("grows"))
        .workload(against_sound("environment").variant::<Adder<READS_THE_ENVIRONMENT>>("reads"))
        .workload(against_sound("drops").variant::<Adder<DROPS_HALF>>("drops"))
        .workload(workload("waits").variant::<Adder<WAITS_WHEN_TIMED>>("waits"))
        .workload(workload("random").variant::<Adder<RANDOM_ANSWER>>("random"));
    if std::env::var_os("MORE").is_some() {
        family = family.workload(against_sound("more"));
    }
    Suite::empty()
        .family(family)
        .family(crate::hashed::family(fixture == "wasteful"))
}
