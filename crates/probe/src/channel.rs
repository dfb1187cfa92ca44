//! The benchmark program's end of its connection to patternbench.

use std::any::type_name;
use std::fmt::{Debug, Display};
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::Mutex;
use std::{env, process};

use crate::entry;
use crate::protocol::{Announcement, Command, Entry, Message, Step, Task, CHANNEL_VARIABLE};
use crate::sampler::lock;
use crate::{allocator, glibc, sampler};

static CHANNEL: Mutex<Option<Channel>> = Mutex::new(None);
/// Held while a benchmark is served, in case the program runs benchmarks on several threads.
static TURN: Mutex<()> = Mutex::new(());

/// Announces a benchmark, and serves requests until patternbench has had enough of it.
///
/// `throughput` is criterion's `Option<Throughput>`. `call_benchmark` calls the user's closure once, with
/// an input of this type. `closure_size` is the size of that closure.
pub fn serve<Input: ?Sized>(
    id: &str,
    throughput: &dyn Debug,
    closure_size: usize,
    _input: &Input,
    mut call_benchmark: impl FnMut(),
) {
    let announcement = Announcement {
        id: id.into(),
        entry: Entry::of_closure(&call_benchmark),
        group_function: entry::group_function(),
        has_captures: closure_size > 0,
        input_type: type_name::<Input>().into(),
    };
    converse(announcement, throughput, &mut || {
        entry::enter(&mut call_benchmark)
    });
}

#[inline(never)]
fn converse(announcement: Announcement, throughput: &dyn Debug, call_benchmark: &mut dyn FnMut()) {
    let is_started_by_patternbench = env::var_os(CHANNEL_VARIABLE).is_some();
    if !is_started_by_patternbench {
        call_benchmark();
        return;
    }
    let _turn = lock(&TURN);
    send(&[Message::Benchmark(announcement)]);
    loop {
        match receive() {
            Command::Next => return,
            Command::Skip(group_function) => entry::skip(group_function),
            Command::Run(request) => {
                if request.task == Task::Trial {
                    send(&[Message::Throughput(format!("{throughput:?}"))]);
                }
                send(&sampler::run(request, call_benchmark));
            }
            Command::Step(_) | Command::FillHeapGaps => {
                exit("it sent a step while no routine was paused")
            }
        }
    }
}

/// Pauses the routine until patternbench has chosen its next step.
pub(crate) fn ask_for_a_step() -> Step {
    loop {
        send(&[Message::Paused]);
        match receive() {
            Command::Step(step) => return step,
            Command::FillHeapGaps => glibc::fill_heap_gaps(),
            _ => exit("it sent no step to a paused routine"),
        }
    }
}

fn send(messages: &[Message]) {
    with_channel(|channel| channel.send(messages));
}

fn receive() -> Command {
    with_channel(Channel::receive)
}

/// Connects on first use.
fn with_channel<T>(action: impl FnOnce(&mut Channel) -> io::Result<T>) -> T {
    let mut shared = lock(&CHANNEL);
    let connect = || Channel::connect().unwrap_or_else(|error| exit(error));
    let channel = shared.get_or_insert_with(connect);
    action(channel).unwrap_or_else(|error| exit(error))
}

fn exit(cause: impl Display) -> ! {
    eprintln!("the connection to patternbench failed: {cause}");
    process::exit(1)
}

struct Channel(BufReader<TcpStream>);

impl Channel {
    fn connect() -> io::Result<Self> {
        let address = env::var(CHANNEL_VARIABLE).map_err(io::Error::other)?;
        let (port, token) = address.split_once(' ').unwrap_or_default();
        let port: u16 = port.parse().map_err(io::Error::other)?;
        let stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
        stream.set_nodelay(true)?;
        let mut channel = Self(BufReader::new(stream));
        channel.send(&[Message::Hello {
            token: token.into(),
            process: process::id(),
            counts_heap: allocator::is_wrapped(),
        }])?;
        Ok(channel)
    }

    fn send(&mut self, messages: &[Message]) -> io::Result<()> {
        let mut lines = Vec::new();
        for message in messages {
            writeln!(lines, "{message}")?;
        }
        self.0.get_mut().write_all(&lines)
    }

    fn receive(&mut self) -> io::Result<Command> {
        let mut line = String::new();
        self.0.read_line(&mut line)?;
        Command::parse(&line).ok_or_else(|| io::Error::other("it has gone"))
    }
}
