//! A child's three streams, with no call that can block for longer than it is told to.
//!
//! Waking another thread costs more than a quick bot's whole turn, so the caller polls where the
//! system can. Windows cannot poll a child's pipes, and has a thread for each.

#[cfg(unix)]
mod polled;
#[cfg(any(not(unix), test))]
mod threaded;

#[cfg(unix)]
pub(super) use polled::Pipes;
#[cfg(not(unix))]
pub(super) use threaded::Pipes;

/// As much as a pipe holds.
const CHUNK: usize = 1 << 16;

/// A stream that the child writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outlet {
    Output,
    Errors,
}

#[cfg(all(test, unix))]
mod tests {
    use std::{
        process::{Command, Stdio},
        time::Duration,
    };

    use super::*;

    macro_rules! echoes_more_than_a_pipe_holds {
        ($name:ident, $pipes:ty) => {
            #[test]
            fn $name() {
                let mut child = Command::new("sh")
                    .args(["-c", "cat; echo bye >&2"])
                    .stdin(Stdio::piped())
                    .stdout(Stdio::piped())
                    .stderr(Stdio::piped())
                    .spawn()
                    .unwrap();
                let input = child.stdin.take().unwrap();
                let output = child.stdout.take().unwrap();
                let errors = child.stderr.take().unwrap();
                let mut pipes = <$pipes>::new(input, output, errors).unwrap();
                let sent: Vec<u8> = (0..10 * CHUNK).map(|number| (number % 251) as u8).collect();
                pipes.send(&sent);
                pipes.close_input();
                let mut received: [Vec<u8>; 2] = Default::default();
                while pipes.is_open(Outlet::Output)
                    || pipes.is_open(Outlet::Errors)
                    || pipes.is_sending()
                {
                    pipes.receive(Duration::from_secs(1), |outlet, bytes| {
                        received[outlet as usize].extend(bytes)
                    });
                }
                assert!(received == [sent, b"bye\n".to_vec()]);
                assert!(child.wait().unwrap().success());
            }
        };
    }

    echoes_more_than_a_pipe_holds!(polled_pipes_carry_more_than_they_hold, polled::Pipes);
    echoes_more_than_a_pipe_holds!(threaded_pipes_carry_more_than_they_hold, threaded::Pipes);
}
