//! One running benchmark program, and the conversation with the probe inside it.

use std::collections::HashMap;
use std::fmt;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use patternbench_probe::protocol::{Command, Message, Method, Request, Sample, Site};
use patternbench_text::private;
use tempfile::TempDir;

use super::ids::BenchName;
use super::program::{Mode, Program};
use crate::launch::{INSTRUMENT_SLOWDOWN, temporary_folder, too_slow};
use crate::process::{Capture, Process, TICK};
use crate::{callgrind, interrupt};

/// A request may take this many times as long as planned, on top of the time limit.
const ALLOWANCE: u32 = 40;

pub struct Session {
    process: Process,
    stderr: Capture,
    /// Holds callgrind's files.
    folder: TempDir,
    listener: TcpListener,
    token: String,
    /// There once the program has reached its first benchmark.
    probe: Option<Probe>,
    /// How often each id has been announced.
    announced: HashMap<String, usize>,
    timeout: Duration,
    /// How many times slower than usual the program may run.
    slowdown: u32,
    /// What has been run of the benchmark that the program is at.
    pub effort: Effort,
}

/// How much of a benchmark has been run.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub iterations: u64,
    pub time: Duration,
}

struct Probe {
    stream: BufReader<TcpStream>,
    process: u32,
    counts_heap: bool,
}

/// What one request measured.
pub struct Reply {
    pub samples: Vec<Sample>,
    pub sites: Vec<Site>,
    pub method: Method,
    pub has_wall_time: bool,
}

/// The program has crashed, hung or misbehaved. Any other error ends the whole command.
#[derive(Clone, Debug)]
pub struct Fault {
    pub reason: String,
    pub is_timeout: bool,
}

impl Fault {
    pub fn new(reason: impl Into<String>) -> Self {
        Self {
            reason: reason.into(),
            is_timeout: false,
        }
    }
}

impl std::error::Error for Fault {}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

/// The time that one step has left. A pause of this process, as by Ctrl-Z, uses up little of it.
struct Deadline {
    limit: Duration,
    used: Duration,
    last_look: Instant,
}

impl Deadline {
    fn after(limit: Duration) -> Self {
        Self {
            limit,
            used: Duration::ZERO,
            last_look: Instant::now(),
        }
    }

    fn check(&mut self) -> Result<()> {
        interrupt::check()?;
        self.used += std::mem::replace(&mut self.last_look, Instant::now())
            .elapsed()
            .min(2 * TICK);
        if self.used > self.limit {
            bail!(Fault {
                reason: too_slow(self.limit),
                is_timeout: true
            });
        }
        Ok(())
    }
}

impl Session {
    pub fn start(program: &Program, mode: Mode) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))
            .context("cannot open a loopback port to talk to the benchmarks")?;
        listener.set_nonblocking(true)?;
        // Any local program could connect, so ours must know this.
        let token = format!("{:032x}", fastrand::u128(..));
        let address = format!("{:05} {token}", listener.local_addr()?.port());
        let folder = temporary_folder()?;
        let mut command = program.command(mode, folder.path(), &address);
        command
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut process = Process::start_in_a_group(&mut command)?;
        Ok(Self {
            stderr: process.capture_stderr(),
            probe: None,
            effort: Effort::default(),
            announced: HashMap::new(),
            timeout: program.setup.timeout,
            slowdown: if matches!(mode, Mode::Callgrind { .. }) {
                INSTRUMENT_SLOWDOWN
            } else {
                1
            },
            process,
            folder,
            listener,
            token,
        })
    }

    /// Lets the program run on to its next benchmark. `None` if it ends well instead.
    pub fn advance(&mut self) -> Result<Option<BenchName>> {
        let mut deadline = Deadline::after(self.timeout * self.slowdown);
        self.effort = Effort::default();
        match self.probe {
            Some(_) => self.send(Command::Next),
            None => self.accept(&mut deadline)?,
        }
        match self.receive(&mut deadline)? {
            Some(Message::Benchmark(id)) => {
                let count = self.announced.entry(id.clone()).or_default();
                *count += 1;
                Ok(Some(BenchName {
                    id,
                    earlier: *count - 1,
                }))
            }
            Some(other) => bail!("the probe sent `{other}` in place of a benchmark"),
            None => match self.wait(&mut deadline)? {
                status if status.success() => Ok(None),
                status => bail!(self.fault(status)),
            },
        }
    }

    /// Whether the program has reached this benchmark, and so cannot come to it again.
    pub fn has_reached(&self, bench: &BenchName) -> bool {
        self.announced
            .get(&bench.id)
            .is_some_and(|&count| count > bench.earlier)
    }

    /// Runs the benchmark that the program is at. `planned` is what that should take natively.
    pub fn run(&mut self, request: Request, planned: Duration) -> Result<Reply> {
        let allowance = Duration::from_secs((planned * ALLOWANCE).as_secs());
        let mut deadline = Deadline::after((self.timeout + allowance) * self.slowdown);
        let start = Instant::now();
        self.send(Command::Run(request));
        let mut samples = Vec::<Sample>::new();
        let mut sites = Vec::new();
        loop {
            match self.receive(&mut deadline)? {
                Some(Message::Samples(count, sample)) => {
                    samples.extend(std::iter::repeat_n(sample, count as usize));
                }
                Some(Message::Site(site)) => sites.push(site),
                Some(Message::Done {
                    method,
                    has_wall_time,
                }) => {
                    let sampled: u64 = samples.iter().map(|sample| sample.iterations).sum();
                    self.effort.iterations += request.warm_up + sampled;
                    self.effort.time += start.elapsed();
                    return Ok(Reply {
                        samples,
                        sites,
                        method,
                        has_wall_time,
                    });
                }
                Some(Message::NotSampled) => bail!(Fault::new(
                    "it calls a `Bencher` method that patternbench does not know; leave it out with --exclude"
                )),
                Some(other) => bail!("the probe sent `{other}` in place of a sample"),
                None => {
                    let status = self.wait(&mut deadline)?;
                    bail!(self.fault(status));
                }
            }
        }
    }

    /// Lets the program run to its end, so that it can tidy up as it does under `cargo bench`.
    /// Trouble from here on belongs to no benchmark, and listing the program has reported it.
    pub fn finish(mut self) -> Result<()> {
        while let Ok(Some(_)) = self.advance() {}
        interrupt::check()
    }

    /// Whether the program's global allocator is the counting one.
    pub fn counts_heap(&self) -> bool {
        self.probe.as_ref().is_some_and(|probe| probe.counts_heap)
    }

    /// The file that callgrind wrote for `sample`.
    pub fn dump_file(&self, sample: &Sample) -> Result<PathBuf> {
        let process = self.probe.as_ref().map_or(0, |probe| probe.process);
        callgrind::file_of_dump(self.folder.path(), process, sample.dump)
    }

    /// Waits until the probe connects, or the program ends.
    fn accept(&mut self, deadline: &mut Deadline) -> Result<()> {
        while self.probe.is_none() {
            match self.listener.accept() {
                Ok((stream, _)) => self.greet(stream, deadline)?,
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let pause = (deadline.used / 20).clamp(Duration::from_millis(1), TICK / 10);
                    if self.process.wait(pause)?.is_some() {
                        break;
                    }
                }
                Err(error) => return Err(error.into()),
            }
            deadline.check()?;
        }
        Ok(())
    }

    fn greet(&mut self, stream: TcpStream, deadline: &mut Deadline) -> Result<()> {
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
                process,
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

    /// `None` once the program has gone.
    fn receive(&mut self, deadline: &mut Deadline) -> Result<Option<Message>> {
        let Some(probe) = &mut self.probe else {
            return Ok(None);
        };
        let line = read_line(&mut probe.stream, &mut self.process, deadline)?;
        line.map(|line| Message::parse(&line).context("cannot understand the probe"))
            .transpose()
    }

    fn wait(&mut self, deadline: &mut Deadline) -> Result<ExitStatus> {
        loop {
            if let Some(status) = self.process.wait(TICK)? {
                return Ok(status);
            }
            deadline.check()?;
        }
    }

    /// Why the program ended too soon: its panic if it had one, or else its last words.
    fn fault(&mut self, status: ExitStatus) -> Fault {
        // A child that it left would hold its standard error open.
        self.process.kill();
        let said = self.stderr.text();
        let reason = match said.split_once("panicked at ") {
            Some((_, panic)) => {
                format!(
                    "it panicked at {}",
                    panic.lines().take(2).collect::<Vec<_>>().join(" ")
                )
            }
            None => {
                let is_news = |line: &&str| !line.trim().is_empty() && !line.starts_with("Gnuplot");
                let last_line = said
                    .lines()
                    .rfind(is_news)
                    .map(|line| format!(": {}", line.trim()));
                format!(
                    "its process stopped ({status}){}",
                    last_line.unwrap_or_default()
                )
            }
        };
        Fault::new(format!("{:.400}", private::text(&reason, &[])))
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
                if process.child.try_wait()?.is_some() {
                    return Ok(None);
                }
                deadline.check()?;
            }
            _ => return Ok(None),
        }
    }
}
