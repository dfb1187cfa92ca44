//! One process of the player. It waits after each reply, until it is told to go on.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use anyhow::Result;

use crate::interrupt;
use crate::process::{Capture, Process, TICK};
use crate::targets::launch::too_slow;
use crate::text::private;

/// The same as `Order` in `Program.cs`.
#[derive(Clone, Copy)]
pub enum Order {
    GoOn = 0,
    Sample = 1,
}

/// What came of waiting for the player.
pub enum Reply {
    Numbers(Vec<u64>),
    /// It threw, stopped or took too long. This is the reason that its case fails with.
    Failed(String),
}

pub struct Player {
    process: Process,
    stderr: Capture,
    orders: Sender<Arc<[u8]>>,
    replies: Receiver<Vec<u64>>,
    timeout: Duration,
}

impl Player {
    /// It starts on its first reply at once.
    pub fn start(mut command: Command, script: Arc<[u8]>, timeout: Duration) -> Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = Process::start(&mut command)?;
        let stderr = process.capture_stderr();
        let child = &mut process.child;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).expect("they are piped");
        let ((orders, to_write), (read, replies)) = (mpsc::channel::<Arc<[u8]>>(), mpsc::channel());
        // On a thread, since a pipe can block for ever. It ends with the process.
        std::thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(io::Result::ok);
            let mut numbers = lines.filter_map(|line| {
                str::from_utf8(&line)
                    .ok()?
                    .strip_prefix('=')?
                    .split_whitespace()
                    .map(|it| it.parse().ok())
                    .collect()
            });
            [script].into_iter().chain(to_write).try_for_each(|bytes| {
                input.write_all(&bytes).ok()?;
                read.send(numbers.next()?).ok()
            })
        });
        Ok(Self { process, stderr, orders, replies, timeout })
    }

    pub fn process_id(&self) -> u32 {
        self.process.child.id()
    }

    /// Lets it go on to its next reply.
    pub fn ask(&mut self, order: Order) -> Result<Reply> {
        // If it has gone, `reply` finds that out.
        let _ = self.orders.send((order as u32).to_le_bytes().into());
        self.reply()
    }

    /// Waits for its next reply. A pause of the whole run, as by Ctrl-Z, counts as one tick.
    pub fn reply(&mut self) -> Result<Reply> {
        for _ in 0..=self.timeout.div_duration_f64(TICK) as u64 {
            let heard = self.replies.recv_timeout(TICK);
            interrupt::check()?;
            match heard {
                Ok(numbers) => return Ok(Reply::Numbers(numbers)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.process.child.wait()?;
                    let said = self.stderr.text();
                    let thrown = said.lines().find(|line| line.starts_with("it threw "));
                    return Ok(Reply::Failed(match thrown {
                        Some(line) => private::text(line, &[]),
                        None => format!("its process stopped ({status})"),
                    }));
                }
            }
        }
        Ok(Reply::Failed(too_slow(self.timeout)))
    }
}
