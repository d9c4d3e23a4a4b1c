//! Long work: running it off the caller's thread, following its progress and cancelling it.

mod cancel;
mod control;
mod worker;

pub use cancel::Cancel;
pub use control::{Control, Interrupted, Progress};
pub(crate) use worker::{Task, Worker};
