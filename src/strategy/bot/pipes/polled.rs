//! Pipes that the calling thread polls.

use std::{
    collections::VecDeque,
    fs::File,
    io::{self, ErrorKind, Read, Write},
    os::fd::OwnedFd,
    process::{ChildStderr, ChildStdin, ChildStdout},
    time::Duration,
};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{CHUNK, Outlet};

#[derive(Debug)]
pub struct Pipes {
    input: Option<ChildStdin>,
    unsent: VecDeque<u8>,
    is_closing: bool,
    /// By [`Outlet`].
    outlets: [Option<File>; 2],
    buffer: Box<[u8]>,
}

impl Pipes {
    pub fn new(input: ChildStdin, output: ChildStdout, errors: ChildStderr) -> io::Result<Self> {
        rustix::io::ioctl_fionbio(&input, true)?;
        let outlets: [OwnedFd; 2] = [output.into(), errors.into()];
        Ok(Self {
            input: Some(input),
            unsent: VecDeque::new(),
            is_closing: false,
            outlets: outlets.map(|outlet| Some(outlet.into())),
            buffer: vec![0; CHUNK].into(),
        })
    }

    /// What does not fit in the pipe goes during later calls of [`Self::receive`].
    pub fn send(&mut self, bytes: &[u8]) {
        self.unsent.extend(bytes);
        self.write();
    }

    pub fn is_sending(&self) -> bool {
        !self.unsent.is_empty()
    }

    /// Ends the child's input, once all has been sent.
    pub fn close_input(&mut self) {
        self.is_closing = true;
        self.write();
    }

    pub fn is_open(&self, outlet: Outlet) -> bool {
        self.outlets[outlet as usize].is_some()
    }

    /// Waits up to `limit` for something to happen, and hands what has come to `take`.
    pub fn receive(&mut self, limit: Duration, mut take: impl FnMut(Outlet, &[u8])) {
        let readable = self.wait(limit);
        self.write();
        for outlet in [Outlet::Errors, Outlet::Output] {
            let slot = &mut self.outlets[outlet as usize];
            let Some(file) = slot.as_mut().filter(|_| readable[outlet as usize]) else {
                continue;
            };
            match file.read(&mut self.buffer) {
                Ok(length @ 1..) => take(outlet, &self.buffer[..length]),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(0) | Err(_) => *slot = None,
            }
        }
    }

    /// Says which outlets can be read. The output is looked at first, so errors printed before a reply show with it.
    fn wait(&self, limit: Duration) -> [bool; 2] {
        let open = self.outlets.iter().flatten();
        let mut watched: Vec<_> = open.map(|file| PollFd::new(file, PollFlags::IN)).collect();
        if let Some(input) = self.input.as_ref().filter(|_| self.is_sending()) {
            watched.push(PollFd::new(input, PollFlags::OUT));
        }
        // If a signal interrupts it nothing is ready, and the caller asks again.
        let _ = poll(&mut watched, Timespec::try_from(limit).ok().as_ref());
        let mut ready = watched.iter().map(|pipe| !pipe.revents().is_empty());
        (self.outlets.each_ref()).map(|file| file.is_some() && ready.next() == Some(true))
    }

    fn write(&mut self) {
        while let Some(input) = self.input.as_mut().filter(|_| !self.unsent.is_empty()) {
            match input.write(self.unsent.as_slices().0) {
                Ok(length) => drop(self.unsent.drain(..length)),
                Err(error) if error.kind() == ErrorKind::WouldBlock => return,
                // A child that has quit may have printed why, so its outlets stay open.
                Err(_) => self.input = None,
            }
        }
        self.unsent.clear();
        if self.is_closing {
            self.input = None;
        }
    }
}
