//! Starting a program so that it cannot outlive firemaze.

use std::{
    io,
    path::{self, Path},
    process::{Command, Stdio},
};

use process_wrap::std::{ChildWrapper, CommandWrap};

use super::Sandbox;

/// Splits `cd DIRECTORY && PROGRAM …` into the directory and the rest. Any other `command` has no directory.
pub(crate) fn split_directory(command: &[String]) -> (Option<&Path>, &[String]) {
    match command {
        [cd, directory, and, rest @ ..] if cd == "cd" && and == "&&" => {
            (Some(Path::new(directory)), rest)
        }
        _ => (None, command),
    }
}

/// Starts a process whose descendants can all be ended together, and which Ctrl-C does not reach.
pub(super) fn spawn_contained(
    program: &str,
    arguments: &[String],
    directory: Option<&Path>,
    sandbox: Option<&Sandbox>,
) -> io::Result<Box<dyn ChildWrapper>> {
    // Systems differ on whether a relative program is found from the parent's directory or the child's.
    let program = match directory {
        Some(directory) if program.contains(path::is_separator) => {
            path::absolute(directory.join(program))?
        }
        _ => program.into(),
    };
    let mut command = match sandbox {
        Some(sandbox) => sandbox.create_command(&program)?,
        None => Command::new(program),
    };
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    if let Some(directory) = directory.filter(|_| command.get_current_dir().is_none()) {
        command.current_dir(directory);
    }
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    // Covers `kill -9` of firemaze while the bot is stuck. Elsewhere a bot learns of that when its input ends.
    #[cfg(target_os = "linux")]
    command.wrap(process_wrap::std::PropagateThreadDeath::new(
        signal_hook::consts::SIGKILL,
    )?);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.wrap(process_wrap::std::CreationFlags(CREATE_NEW_PROCESS_GROUP));
        command.wrap(process_wrap::std::JobObject);
    }
    command.spawn()
}
