//! One running benchmark program, and the conversation with the probe inside it.
//!
//! The probe connects to a loopback port when the program reaches its first benchmark. From then
//! on, the program waits at each benchmark until it is told to run it or to go on.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use patternbench_probe::protocol::{
    Announcement, Command, Entry, Message, Method, Request, Sample, Site,
};
use tempfile::TempDir;

use super::deadline::Deadline;
use super::fault::Fault;
use super::ids::BenchmarkName;
use super::program::{Mode, Program};
use crate::callgrind::DumpFile;
use crate::interrupt;
use crate::launch::{INSTRUMENT_SLOWDOWN, temporary_folder};
use crate::memory::Snapshot;
use crate::process::{Capture, Process, TICK};

/// A request may take this many times as long as planned, on top of the time limit.
const MOST_OVERRUN: u32 = 40;

const UNKNOWN_METHOD: &str = "it calls a `Bencher` method that patternbench does not know; \
                              leave it out with --exclude";

pub struct Session {
    program_file: PathBuf,
    process: Process,
    stderr: Capture,
    /// Holds callgrind's files.
    folder: TempDir,
    listener: TcpListener,
    /// Any local program could connect to the listener, so the probe must send this secret first.
    token: String,
    /// `None` until the program has reached its first benchmark.
    probe: Option<Probe>,
    /// How often each of criterion's ids has been announced.
    announcements: HashMap<String, usize>,
    timeout: Duration,
    /// How many times slower than usual the program may run.
    slowdown: u32,
    /// What has been run of the current benchmark.
    pub effort: Effort,
    /// The group functions that the probe will be told to skip, once it has connected.
    pub functions_to_skip: Vec<Entry>,
}

/// A benchmark that the program has come to.
pub struct AnnouncedBenchmark {
    pub name: BenchmarkName,
    pub announcement: Announcement,
}

/// How much of a benchmark has been run.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub iterations: u64,
    pub time: Duration,
}

/// The connection to the probe, and what the probe said when it connected.
struct Probe {
    stream: BufReader<TcpStream>,
    process_id: u32,
    counts_heap: bool,
}

/// What one request measured.
pub struct Reply {
    pub samples: Vec<Sample>,
    pub sites: Vec<Site>,
    /// For a trial: see [`Message::Throughput`].
    pub throughput: String,
    pub method: Method,
    /// Whether the benchmark uses criterion's default `Measurement`.
    pub has_wall_time: bool,
}

impl Session {
    pub fn start(program: &Program, mode: Mode) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .context("cannot open a loopback port to talk to the benchmarks")?;
        listener.set_nonblocking(true)?;
        let token = format!("{:032x}", fastrand::u128(..));
        let address = format!("{:05} {token}", listener.local_addr()?.port());

        let folder = temporary_folder()?;
        let mut command = program.command(mode, folder.path(), &address);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut process = Process::start_in_a_group(&mut command)?;
        let stderr = process.capture_stderr();
        let slowdown = match mode {
            Mode::Callgrind { .. } => INSTRUMENT_SLOWDOWN,
            Mode::Plain { .. } | Mode::Watched | Mode::StateCheck | Mode::HeapCount { .. } => 1,
        };
        Ok(Self {
            program_file: program.file().into(),
            process,
            stderr,
            folder,
            listener,
            token,
            probe: None,
            announcements: HashMap::new(),
            timeout: program.setup.timeout,
            slowdown,
            effort: Effort::default(),
            functions_to_skip: Vec::new(),
        })
    }

    /// Lets the program run on to its next benchmark. Returns `None` if it ends normally instead.
    pub fn advance(&mut self) -> Result<Option<AnnouncedBenchmark>> {
        let mut deadline = Deadline::after(self.timeout * self.slowdown);
        self.effort = Effort::default();
        if self.probe.is_some() {
            for entry in std::mem::take(&mut self.functions_to_skip) {
                self.send(Command::Skip(entry));
            }
            self.send(Command::Next);
        } else {
            self.wait_for_probe(&mut deadline)?;
        }
        match self.receive(&mut deadline)? {
            Some(Message::Benchmark(announcement)) => Ok(Some(self.record(announcement))),
            Some(other) => bail!("the probe sent `{other}` in place of a benchmark"),
            None => {
                let status = self.wait_for_exit(&mut deadline)?;
                if !status.success() {
                    bail!(self.early_exit(status));
                }
                Ok(None)
            }
        }
    }

    fn record(&mut self, announcement: Announcement) -> AnnouncedBenchmark {
        let id = announcement.id.clone();
        let count = self.announcements.entry(id.clone()).or_default();
        let earlier_uses = *count;
        *count += 1;
        AnnouncedBenchmark {
            name: BenchmarkName { id, earlier_uses },
            announcement,
        }
    }

    /// Whether the program has reached this benchmark, and so cannot come to it again.
    pub fn has_reached(&self, benchmark: &BenchmarkName) -> bool {
        let count = self.announcements.get(&benchmark.id);
        count.is_some_and(|&count| count > benchmark.earlier_uses)
    }

    /// Runs the current benchmark. `planned` is how long that should take without valgrind.
    pub fn run(&mut self, request: Request, planned: Duration) -> Result<Reply> {
        let mut deadline = self.deadline_for(planned);
        let start = Instant::now();
        self.send(Command::Run(request));
        let reply = self.receive_reply(&mut deadline)?;

        let sampled: u64 = reply.samples.iter().map(|sample| sample.iterations).sum();
        self.effort.iterations += request.warm_up + sampled;
        self.effort.time += start.elapsed();
        Ok(reply)
    }

    /// Sends `command`, and waits until the routine pauses for its next step. Returns `false` if the
    /// benchmark's closure returns instead.
    pub fn until_paused(&mut self, command: Command, planned: Duration) -> Result<bool> {
        let mut deadline = self.deadline_for(planned);
        let start = Instant::now();
        self.send(command);
        let message = self.receive(&mut deadline)?;
        self.effort.time += start.elapsed();
        match message {
            Some(Message::Paused) => Ok(true),
            Some(Message::Done { .. }) => Ok(false),
            Some(Message::NotSampled) => bail!(Fault::new(UNKNOWN_METHOD)),
            Some(other) => bail!("the probe sent `{other}` in place of a pause"),
            None => {
                let status = self.wait_for_exit(&mut deadline)?;
                bail!(self.early_exit(status))
            }
        }
    }

    fn deadline_for(&self, planned: Duration) -> Deadline {
        // It is in whole seconds, since the limit is shown to the user.
        let allowance = Duration::from_secs((planned * MOST_OVERRUN).as_secs());
        Deadline::after((self.timeout + allowance) * self.slowdown)
    }

    fn receive_reply(&mut self, deadline: &mut Deadline) -> Result<Reply> {
        let mut samples = Vec::new();
        let mut sites = Vec::new();
        let mut throughput = String::new();
        while let Some(message) = self.receive(deadline)? {
            match message {
                Message::Samples(count, sample) => {
                    samples.extend(std::iter::repeat_n(sample, count as usize));
                }
                Message::Throughput(text) => throughput = text,
                Message::Site(site) => sites.push(site),
                Message::Done {
                    method,
                    has_wall_time,
                } => {
                    return Ok(Reply {
                        samples,
                        sites,
                        throughput,
                        method,
                        has_wall_time,
                    });
                }
                Message::NotSampled => bail!(Fault::new(UNKNOWN_METHOD)),
                other => bail!("the probe sent `{other}` in place of a sample"),
            }
        }
        let status = self.wait_for_exit(deadline)?;
        bail!(self.early_exit(status))
    }

    /// Lets the program run to its end, so that it can tidy up as it does under `cargo bench`.
    ///
    /// A fault on the way is ignored. It belongs to no benchmark, and was reported when the
    /// program's benchmarks were listed.
    pub fn finish(mut self) -> Result<()> {
        while let Ok(Some(_)) = self.advance() {}
        interrupt::check()
    }

    /// Whether the program's global allocator is the counting one.
    pub fn counts_heap(&self) -> bool {
        self.probe.as_ref().is_some_and(|probe| probe.counts_heap)
    }

    /// See [`DumpFile::take`].
    pub fn take_dumps(&self, count: usize) -> Result<Vec<DumpFile>> {
        DumpFile::take(self.folder.path(), self.process_id(), count)
    }

    /// See [`Snapshot::take`].
    pub fn snapshot(&self, most_bytes: u64) -> Result<Snapshot> {
        Snapshot::take(self.process_id(), &self.program_file, most_bytes)
    }

    fn process_id(&self) -> u32 {
        self.probe.as_ref().map_or(0, |probe| probe.process_id)
    }

    /// Waits until the probe connects, or the program ends.
    fn wait_for_probe(&mut self, deadline: &mut Deadline) -> Result<()> {
        while self.probe.is_none() {
            match self.listener.accept() {
                Ok((stream, _)) => self.read_greeting(stream, deadline)?,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    // The pause grows with the wait, so that it adds little to a quick start.
                    let pause = (deadline.used() / 20).clamp(Duration::from_millis(1), TICK / 10);
                    let has_ended = self.process.wait(pause)?.is_some();
                    if has_ended {
                        break;
                    }
                }
                Err(error) => return Err(error.into()),
            }
            deadline.check()?;
        }
        Ok(())
    }

    /// Keeps the connection if its first line has the token, and drops it otherwise.
    fn read_greeting(&mut self, stream: TcpStream, deadline: &mut Deadline) -> Result<()> {
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(TICK))?;
        let mut stream = BufReader::new(stream);
        let line = read_line(&mut stream, &mut self.process, deadline)?.unwrap_or_default();
        if let Some(Message::Hello {
            token,
            process,
            counts_heap,
        }) = Message::parse(&line)
            && token == self.token
        {
            self.probe = Some(Probe {
                stream,
                process_id: process,
                counts_heap,
            });
        }
        Ok(())
    }

    fn send(&mut self, command: Command) {
        if let Some(probe) = &mut self.probe {
            // If the program has gone, the next read finds that out.
            let _ = probe
                .stream
                .get_mut()
                .write_all(format!("{command}\n").as_bytes());
        }
    }

    /// Returns `None` once the program has gone.
    fn receive(&mut self, deadline: &mut Deadline) -> Result<Option<Message>> {
        let Some(probe) = &mut self.probe else {
            return Ok(None);
        };
        let Some(line) = read_line(&mut probe.stream, &mut self.process, deadline)? else {
            return Ok(None);
        };
        let message = Message::parse(&line).context("cannot understand the probe")?;
        Ok(Some(message))
    }

    fn wait_for_exit(&mut self, deadline: &mut Deadline) -> Result<ExitStatus> {
        loop {
            if let Some(status) = self.process.wait(TICK)? {
                return Ok(status);
            }
            deadline.check()?;
        }
    }

    fn early_exit(&mut self, status: ExitStatus) -> Fault {
        // A child that the program left running would hold its standard error open.
        self.process.kill();
        Fault::early_exit(status, &self.stderr.text())
    }
}

/// The next whole line, or `None` if the connection or the program has ended.
fn read_line(
    stream: &mut BufReader<TcpStream>,
    process: &mut Process,
    deadline: &mut Deadline,
) -> Result<Option<String>> {
    let mut line = Vec::new();
    loop {
        interrupt::check()?;
        match stream.read_until(b'\n', &mut line) {
            Ok(_) if line.ends_with(b"\n") => return Ok(String::from_utf8(line).ok()),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                let has_ended = process.child.try_wait()?.is_some();
                if has_ended {
                    return Ok(None);
                }
                deadline.check()?;
            }
            _ => return Ok(None),
        }
    }
}
