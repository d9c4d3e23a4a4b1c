//! Pipes with a thread each. The methods are those of the polled kind.

use std::{
    io::{self, Read, Write},
    process::{ChildStderr, ChildStdin, ChildStdout},
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender},
    },
    thread,
    time::Duration,
};

use super::{CHUNK, Outlet};

/// Past this, a child that prints unasked is made to wait.
const MAX_EVENTS: usize = 16;

#[derive(Debug)]
pub struct Pipes {
    /// Dropping this ends the child's input.
    requests: Option<Sender<Vec<u8>>>,
    unsent: usize,
    /// The mutex is never locked. It lets a bot be part of a component.
    events: Mutex<Receiver<Event>>,
    /// By [`Outlet`].
    open: [bool; 2],
}

#[derive(Debug)]
enum Event {
    Sent,
    Received(Outlet, Vec<u8>),
    Closed(Outlet),
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout, errors: ChildStderr) -> io::Result<Self> {
        let (requests, inbox) = mpsc::channel();
        let (sender, events) = mpsc::sync_channel(MAX_EVENTS);
        let [first, second, third] = [(); 3].map(|()| sender.clone());
        thread::Builder::new().spawn(move || write(input, inbox, first))?;
        thread::Builder::new().spawn(move || read(output, Outlet::Output, second))?;
        thread::Builder::new().spawn(move || read(errors, Outlet::Errors, third))?;
        Ok(Self {
            requests: Some(requests),
            unsent: 0,
            events: Mutex::new(events),
            open: [true; 2],
        })
    }

    pub fn send(&mut self, bytes: &[u8]) {
        if let Some(requests) = &self.requests {
            self.unsent += usize::from(requests.send(bytes.into()).is_ok());
        }
    }

    pub fn is_sending(&self) -> bool {
        self.unsent > 0
    }

    pub fn close_input(&mut self) {
        self.requests = None;
    }

    pub fn is_open(&self, outlet: Outlet) -> bool {
        self.open[outlet as usize]
    }

    pub fn receive(&mut self, limit: Duration, mut take: impl FnMut(Outlet, &[u8])) {
        let events = (self.events.get_mut()).unwrap_or_else(PoisonError::into_inner);
        let first = match events.recv_timeout(limit) {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => return,
            Err(RecvTimeoutError::Disconnected) => return thread::sleep(limit),
        };
        for event in [first]
            .into_iter()
            .chain(events.try_iter().take(MAX_EVENTS))
        {
            match event {
                Event::Sent => self.unsent -= 1,
                Event::Received(outlet, bytes) => take(outlet, &bytes),
                Event::Closed(outlet) => self.open[outlet as usize] = false,
            }
        }
    }
}

fn write(mut input: ChildStdin, requests: Receiver<Vec<u8>>, events: SyncSender<Event>) {
    for request in requests {
        // A child that has quit shows that by closing its output.
        let _ = input.write_all(&request);
        if events.send(Event::Sent).is_err() {
            return;
        }
    }
}

fn read(mut pipe: impl Read, outlet: Outlet, events: SyncSender<Event>) {
    let mut buffer = vec![0; CHUNK];
    while let Ok(length @ 1..) = pipe.read(&mut buffer) {
        let bytes = buffer[..length].into();
        if events.send(Event::Received(outlet, bytes)).is_err() {
            return;
        }
    }
    let _ = events.send(Event::Closed(outlet));
}
