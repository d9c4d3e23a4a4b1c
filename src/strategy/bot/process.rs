//! A child process that cannot hang or flood its parent.

use std::{
    io::BufRead,
    process::ExitStatus,
    sync::atomic::{AtomicUsize, Ordering},
    thread,
    time::{Duration, Instant},
};

use process_wrap::std::ChildWrapper;

use super::{
    Sandbox, SharedLog,
    pipes::{Outlet, Pipes},
    spawn::{spawn_contained, split_directory},
};
use crate::{strategy::Cancel, world::Tick};

const MAX_LINE_MIB: usize = 16;
const MAX_STDERR_MIB: usize = 8;
/// So many bytes of standard error go into the message of a fault.
const STDERR_SHOWN: usize = 600;
/// How soon a wait for a reply notices that it is no longer wanted.
const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// Going to sleep and being woken can take about this long.
const QUICK_REPLY: Duration = Duration::from_micros(60);
const EXIT_CHECK: Duration = Duration::from_millis(1);
/// The time that a process has, after closing its output, to exit.
const CLOSING: Duration = Duration::from_millis(500);
/// The time that a process has, after its input ends, to print output that it had not flushed.
const FINAL_FLUSH: Duration = Duration::from_millis(250);
/// A process that has printed nothing for this long is taken to be done printing.
const QUIET: Duration = Duration::from_millis(2);

/// The number of processes that have not been ended yet.
static ALIVE: AtomicUsize = AtomicUsize::new(0);

#[derive(Debug)]
pub(super) struct Process {
    child: Box<dyn ChildWrapper>,
    pipes: Pipes,
    timeout: Duration,
    cancel: Cancel,
    /// It broke the protocol, and gets no time to exit.
    at_fault: bool,
    /// Whether its last reply came so soon that the next is worth staying awake for.
    is_quick: bool,
    /// Standard output that has not been taken for a reply.
    output: Vec<u8>,
    log: SharedLog,
    /// The tick under which standard error is logged.
    pub tick: Tick,
}

#[derive(Debug)]
enum Broken {
    Closed,
    FloodedOutput,
    FloodedErrors,
    Silent,
    Cancelled,
}

impl Process {
    pub fn spawn(
        command: &[String],
        timeout: Duration,
        cancel: Cancel,
        log: SharedLog,
        sandbox: Option<&Sandbox>,
    ) -> Result<Self, String> {
        let (directory, command) = split_directory(command);
        let (program, arguments) = command.split_first().ok_or("has an empty command")?;
        let failed = |error| format!("failed to run `{program}`: {error}");
        let mut child = spawn_contained(program, arguments, directory, sandbox).map_err(failed)?;
        let (Some(input), Some(output), Some(errors)) = (
            child.stdin().take(),
            child.stdout().take(),
            child.stderr().take(),
        ) else {
            unreachable!("all three streams are piped")
        };
        let pipes = Pipes::new(input, output, errors)
            .inspect_err(|_| kill(child.as_mut()))
            .map_err(failed)?;
        ALIVE.fetch_add(1, Ordering::Relaxed);
        Ok(Self {
            child,
            pipes,
            timeout,
            cancel,
            at_fault: false,
            is_quick: false,
            output: Vec::new(),
            log,
            tick: 0,
        })
    }

    /// Sends lines that get no reply.
    pub fn tell(&mut self, message: &[u8]) {
        self.pipes.send(message);
    }

    /// Sends `request` and hands one line of reply to `read`. An error completes "The bot …".
    pub fn exchange<T>(
        &mut self,
        request: &[u8],
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, String> {
        let describe_timeout = |process: &mut Self| {
            format!(
                "gave no reply within {:?} (does it flush its output?)",
                process.timeout
            )
        };
        self.send_and_read(request, |line| Some(read(line)), describe_timeout)
    }

    /// As [`Self::exchange`], for the first request. Lines for which `read` returns `None` go to the log.
    pub fn perform_handshake<T>(
        &mut self,
        request: &[u8],
        read: impl Fn(&str) -> Option<Result<T, String>>,
    ) -> Result<T, String> {
        let describe_timeout = |process: &mut Self| {
            let has_reply = |process: &mut Self| {
                String::from_utf8_lossy(&process.output)
                    .lines()
                    .any(|line| read(line).is_some())
            };
            process.pipes.close_input();
            process.receive_until(FINAL_FLUSH, has_reply);
            let cause = format!(
                "did not answer `hello` within {:?}; if it needs longer to start, raise --bot-timeout",
                process.timeout
            );
            match has_reply(process) {
                true => {
                    cause
                        + ". Its answer came as its input ended, so check that it flushes its output"
                }
                false => cause,
            }
        };
        self.send_and_read(request, &read, describe_timeout)
    }

    fn send_and_read<T>(
        &mut self,
        request: &[u8],
        read: impl Fn(&str) -> Option<Result<T, String>>,
        describe_timeout: impl FnOnce(&mut Self) -> String,
    ) -> Result<T, String> {
        self.pipes.send(request);
        let started = Instant::now();
        let result = loop {
            break match self.wait_for_line(started) {
                Ok(length) => {
                    let reply = read(&String::from_utf8_lossy(&self.output[..length]));
                    let line = self.output.drain(..length);
                    let Some(reply) = reply else {
                        self.log.lock().add(self.tick, line.as_slice());
                        continue;
                    };
                    reply
                }
                Err(Broken::Cancelled) => return Err("was interrupted".into()),
                Err(Broken::FloodedOutput) => Err(format!(
                    "flooded standard output with a line of over {MAX_LINE_MIB} MiB"
                )),
                Err(Broken::FloodedErrors) => Err(format!(
                    "flooded standard error with over {MAX_STDERR_MIB} MiB in one trial"
                )),
                Err(Broken::Silent) => Err(describe_timeout(self)),
                Err(Broken::Closed) => Err(self.how_it_ended()),
            };
        };
        self.at_fault = result.is_err();
        result.map_err(|cause| cause + &self.last_printed())
    }

    /// Logs what it prints until it falls quiet, for a moment at most.
    pub fn listen(&mut self) {
        let started = Instant::now();
        let mut heard = started;
        while heard.elapsed() < QUIET && started.elapsed() < CANCEL_CHECK {
            let before = self.log.lock().length();
            self.receive(QUIET);
            if self.log.lock().length() > before {
                heard = Instant::now();
            }
        }
    }

    /// The end of standard error, as indented lines.
    fn last_printed(&self) -> String {
        let tail = self.log.lock().tail(STDERR_SHOWN);
        let lines = tail.lines().map(|line| line.replace(char::is_control, " "));
        lines.map(|line| format!("\n  | {line}")).collect()
    }

    fn receive(&mut self, limit: Duration) {
        self.pipes.receive(limit, |outlet, bytes| match outlet {
            Outlet::Output if self.output.len() > MAX_LINE_MIB << 20 => {}
            Outlet::Output => self.output.extend(bytes),
            Outlet::Errors => self.log.lock().add(self.tick, bytes),
        });
    }

    /// The length of the first line of the output, once there is one and the request has gone.
    fn wait_for_line(&mut self, started: Instant) -> Result<usize, Broken> {
        let mut length = 0;
        loop {
            if !self.output[..length].ends_with(b"\n") {
                length += (&self.output[length..]).skip_until(b'\n').unwrap_or(0);
            }
            let is_closed = !self.pipes.is_open(Outlet::Output);
            let has_line = self.output[..length].ends_with(b"\n") || is_closed && length > 0;
            let left = self.timeout.saturating_sub(started.elapsed());
            if self.log.lock().length() > MAX_STDERR_MIB << 20 {
                return Err(Broken::FloodedErrors);
            } else if length > MAX_LINE_MIB << 20 {
                return Err(Broken::FloodedOutput);
            } else if has_line && (is_closed || !self.pipes.is_sending()) {
                self.is_quick = started.elapsed() < 2 * QUICK_REPLY;
                return Ok(length);
            } else if is_closed {
                return Err(Broken::Closed);
            } else if self.cancel.is_cancelled() {
                return Err(Broken::Cancelled);
            } else if left.is_zero() {
                return Err(Broken::Silent);
            }
            if self.is_quick && started.elapsed() < QUICK_REPLY {
                thread::yield_now();
                self.receive(Duration::ZERO);
            } else {
                self.receive(left.min(CANCEL_CHECK));
            }
        }
    }

    /// The plain child is asked. On Windows the wrapper would take a message from its job's queue,
    /// and later wait for that message for ever.
    fn status(&mut self) -> Option<ExitStatus> {
        self.child.inner_mut().try_wait().ok().flatten()
    }

    fn receive_until(&mut self, limit: Duration, done: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        while !done(self) && started.elapsed() < limit {
            self.receive(EXIT_CHECK);
        }
    }

    /// For a process that has ended. A descendant may still hold its standard error open.
    fn receive_last_words(&mut self) {
        self.receive_until(CANCEL_CHECK, |process| {
            !process.pipes.is_open(Outlet::Errors)
        });
    }

    fn how_it_ended(&mut self) -> String {
        self.receive_until(CLOSING, |process| process.status().is_some());
        let Some(status) = self.status() else {
            return "closed its standard output".into();
        };
        self.receive_last_words();
        format!("ended ({status})")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.pipes.close_input();
        if !self.at_fault {
            self.receive_until(self.timeout, |process| process.status().is_some());
        }
        kill(self.child.as_mut());
        self.receive_last_words();
        ALIVE.fetch_sub(1, Ordering::Relaxed);
    }
}

fn kill(child: &mut dyn ChildWrapper) {
    // This also ends its descendants. It fails only when none is left.
    if child.start_kill().is_ok() {
        let _ = child.inner_mut().wait();
    }
}

#[cfg(feature = "screens")]
pub(super) fn wait_for_all(limit: Duration) {
    let started = Instant::now();
    while ALIVE.load(Ordering::Relaxed) > 0 && started.elapsed() < limit {
        thread::sleep(EXIT_CHECK);
    }
}
