//! Keeping a bot's processes away from some paths, with what each system offers. All else stays open to them.
//!
//! Each system's `Sandbox` has the same methods:
//!
//! - `new(hidden, working_directory, scratch, is_seed_in_arguments)` returns `None` if the system cannot confine a process. `hidden` and
//!   `working_directory` are canonical, and `scratch` is an empty, hidden directory that outlives the sandbox.
//! - `create_command(program)` prepares a confined process.
//! - `lock_files()` must be called after the last hidden file is opened for writing. Its result is kept while bots run.
//!   If it fails, they are not confined.

cfg_select! {
    target_os = "linux" => {
        mod linux;
        pub(crate) use linux::Sandbox;
    }
    target_os = "macos" => {
        mod macos;
        pub(crate) use macos::Sandbox;
    }
    windows => {
        mod windows;
        pub(crate) use windows::Sandbox;
    }
    _ => {
        mod unsupported;
        pub(crate) use unsupported::Sandbox;
    }
}
