//! Work on a thread of its own, and results that are on their way.
//!
//! Bevy's compute pool may have a single thread, where a long sweep would hold up a hint. And on
//! Linux a bot lives only as long as the thread that started it. So each worker has its own.

use std::{
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError},
    },
    thread,
    time::Duration,
};

use web_time::Instant;

use super::Control;

type Work<S> = Box<dyn FnOnce(&mut S) + Send>;

/// Does pieces of work in order, on some state of its own.
pub(crate) enum Worker<S> {
    /// The state is dropped on the thread, after the last piece of work.
    Thread(Sender<Work<S>>),
    /// Where there are no threads, work is done as it is handed over.
    Inline(S),
}

impl<S: Send + 'static> Worker<S> {
    pub fn new(state: S) -> Self {
        let (queue, pieces) = mpsc::channel::<Work<S>>();
        // The state follows only once the thread is known to exist.
        let (state_sender, state_receiver) = mpsc::channel();
        let serve = move || {
            let Ok(mut state) = state_receiver.recv() else {
                return;
            };
            for work in pieces {
                work(&mut state);
            }
        };
        if thread::Builder::new().spawn(serve).is_err() {
            return Self::Inline(state);
        }
        match state_sender.send(state) {
            Ok(()) => Self::Thread(queue),
            Err(unsent) => Self::Inline(unsent.0),
        }
    }

    /// Hands over work that has no result.
    pub fn post(&mut self, work: impl FnOnce(&mut S) + Send + 'static) {
        match self {
            // If the thread has panicked, the next task reports it.
            Self::Thread(queue) => _ = queue.send(Box::new(work)),
            Self::Inline(state) => work(state),
        }
    }

    /// Hands over work whose result is wanted. `control` is cancelled if the task is dropped before that is taken.
    pub fn run<T: Send + 'static>(
        &mut self,
        control: Control,
        work: impl FnOnce(&mut S) -> T + Send + 'static,
    ) -> Task<T> {
        let (sender, task) = Task::channel(control);
        self.post(move |state| _ = sender.send(work(state)));
        task
    }
}

/// A result that is on its way. Dropping it cancels the work.
pub(crate) struct Task<T> {
    /// The mutex is never locked. It lets a task be part of a component or a resource.
    result: Mutex<Receiver<T>>,
    pub control: Control,
    #[cfg_attr(
        not(feature = "screens"),
        expect(dead_code, reason = "the window paces its frames by it")
    )]
    pub started: Instant,
    is_taken: bool,
    /// It has many results, so taking one does not mean that the work is over.
    is_stream: bool,
}

/// The work ended in a panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the work broke off unexpectedly")]
pub(crate) struct Panicked;

impl<T: Send + 'static> Task<T> {
    /// A task whose results somebody else sends. They should stop when `control` is cancelled.
    pub fn channel(control: Control) -> (Sender<T>, Self) {
        let (sender, result) = mpsc::channel();
        let task = Self {
            result: Mutex::new(result),
            control,
            started: Instant::now(),
            is_taken: false,
            is_stream: false,
        };
        (sender, task)
    }

    /// Starts `work` on a worker of its own.
    #[cfg(feature = "gui")]
    pub fn spawn(work: impl FnOnce(&Control) -> T + Send + 'static) -> Self {
        let control = Control::default();
        Worker::new(()).run(control.clone(), move |()| work(&control))
    }

    /// Makes dropping it cancel the work, however many results have been taken.
    #[cfg(target_family = "wasm")]
    pub fn until_dropped(mut self) -> Self {
        self.is_stream = true;
        self
    }

    /// The result, if it comes within `limit`.
    pub fn wait(&mut self, limit: Duration) -> Option<Result<T, Panicked>> {
        let results = self
            .result
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner);
        // A browser's page cannot wait, nor ask the standard clock.
        let received = match results.try_recv() {
            Err(TryRecvError::Empty) if limit.is_zero() => return None,
            Err(TryRecvError::Empty) => results.recv_timeout(limit),
            ready => ready.map_err(|_| RecvTimeoutError::Disconnected),
        };
        let result = match received {
            Ok(value) => Ok(value),
            Err(RecvTimeoutError::Disconnected) => Err(Panicked),
            Err(RecvTimeoutError::Timeout) => return None,
        };
        self.is_taken = !self.is_stream;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        if !self.is_taken {
            self.control.cancel();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_is_done_in_order_with_or_without_a_thread() {
        for mut worker in [Worker::new(String::new()), Worker::Inline(String::new())] {
            let control = Control::default();
            worker.post(|text| text.push('a'));
            let mut task = worker.run(control.clone(), |text| text.clone() + "b");
            assert_eq!(task.wait(Duration::MAX), Some(Ok("ab".into())));
            drop(task);
            assert!(control.check().is_ok());
            drop(worker.run(control.clone(), |_| ()));
            assert!(
                control.check().is_err(),
                "a result that nobody waits for is not wanted"
            );
        }
    }
}
