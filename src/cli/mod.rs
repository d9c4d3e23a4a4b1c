//! The `firemaze` command: arguments in, one call out.

mod batch;
mod exact;
mod job;
#[cfg(feature = "python")]
mod keywords;
mod losses;
mod maze;
mod racers;
mod render;
mod settings;
mod shared;
mod solve;
mod study;
mod tournament;
mod trial;
mod window;

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
#[cfg(feature = "python")]
pub(crate) use keywords::trial_from_keywords;

use crate::terminal::{escape_controls, log_message};

/// An agent crosses a random maze while a fire spreads through it.
///
/// With no command, opens the window on a playable board.
#[derive(Parser)]
#[command(version)]
#[command(
    after_help = "Examples:\n  firemaze\n  firemaze batch --out results\n  firemaze report --out report"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Play as the agent
    #[command(after_help = "Example:\n  firemaze play --dim 25 --p 0.3 --q 0.2 --seed 7")]
    Play(window::Play),
    /// Watch strategies race on one fire
    #[command(
        after_help = "Example:\n  firemaze watch --dim 50 --q 0.3 --strategies replan,ember,oracle"
    )]
    Watch(window::Watch),
    /// Print a random maze as a text map
    #[command(after_help = "Example:\n  firemaze maze --dim 20 --p 0.3 --seed 1 > maze.txt")]
    Maze(maze::Args),
    /// Find paths with the five searches
    #[command(
        after_help = "Example:\n  firemaze solve --dim 1000 --seed 4 --algorithms bfs,astar --json"
    )]
    Solve(solve::Args),
    /// Run trials without a window, and plot their success and cost
    #[command(
        after_help = "Example:\n  firemaze batch --dim 50 --q 0:1:0.1 --strategies replan,ember --out results"
    )]
    Batch(Box<batch::Args>),
    /// Sort a strategy's losses in a batch into hopeless and avoidable
    #[command(after_help = "Example:\n  firemaze losses results --strategy replan")]
    Losses(losses::Args),
    /// Rank every bot in a folder on the same trials
    #[command(
        after_help = "Example:\n  firemaze tournament class --dim 30 --q 0.1:0.5:0.1 --out results"
    )]
    Tournament(Box<tournament::Args>),
    /// Draw one tick of a race, or all of it as a GIF
    #[command(
        after_help = "Example:\n  firemaze render --dim 50 --seed 3 --strategies replan,ember --out race.gif"
    )]
    Render(render::Args),
    /// Join the shards of a batch or a tournament
    #[command(after_help = "Example:\n  firemaze merge shard-0 shard-1 --out results")]
    Merge(batch::Merge),
    /// Draw the figures of a results folder again, or of several together
    #[command(
        after_help = "Example:\n  firemaze plot results\n  firemaze plot mazes ships --out both"
    )]
    Plot(batch::Plot),
    /// Work out the best possible chance of escape on a tiny map
    #[command(after_help = "Example:\n  firemaze exact --map tiny.txt --q 0.2,0.5")]
    Exact(exact::Args),
    /// Measure the searches on static mazes
    #[command(
        subcommand,
        after_help = "Example:\n  firemaze study reach --out results"
    )]
    Study(study::Command),
    /// Answer the whole assignment in one page
    #[command(after_help = "Example:\n  firemaze report --preset quick --out report")]
    Report(study::Report),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  firemaze completions bash > firemaze.bash")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// A mistake on the command line that only shows after parsing.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

impl Usage {
    fn of(error: impl Display) -> Self {
        Self(error.to_string())
    }
}

/// The help of a flag whose default is filled in after parsing.
fn with_default(help: &str, default: impl Display) -> String {
    format!("{help} [default: {default}]")
}

/// Prints `text`, which may hold names and paths from files, with its control characters escaped.
fn print_text(out: &mut impl Write, text: impl Display) -> Result<()> {
    Ok(writeln!(out, "{}", escape_controls(&text.to_string()))?)
}

/// Runs the command line. The status is 0 for an answer, 2 for bad usage and 1 for any other failure.
pub fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&accept_negatives(Cli::command()).get_matches())
        .unwrap_or_else(|error| error.exit());
    let command = cli
        .command
        .unwrap_or_else(|| Command::Play(window::Play::default()));
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout());
    let Err(error) = run(command, &mut out).and_then(|()| Ok(out.flush()?)) else {
        return ExitCode::SUCCESS;
    };
    // The reader has all that it wants, as with `| head`.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    // The error is reported whether or not the results so far can be printed.
    let _ = out.flush();
    log_message(format!("error: {error:#}").trim_end());
    ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
}

/// Lets `--q -0.1` reach the check that explains it, rather than pass for an unknown flag.
fn accept_negatives(command: clap::Command) -> clap::Command {
    command
        .mut_args(|arg| {
            let takes_value = arg.get_action().takes_values();
            arg.allow_negative_numbers(takes_value)
        })
        .mut_subcommands(accept_negatives)
}

fn run(command: Command, out: &mut impl Write) -> Result<()> {
    match command {
        Command::Play(args) => args.run(),
        Command::Watch(args) => args.run(),
        Command::Maze(args) => args.run(out),
        Command::Solve(args) => args.run(out),
        Command::Batch(args) => args.run(out),
        Command::Losses(args) => args.run(out),
        Command::Tournament(args) => args.run(out),
        Command::Render(args) => args.run(),
        Command::Merge(args) => args.run(out),
        Command::Plot(args) => args.run(),
        Command::Exact(args) => args.run(out),
        Command::Study(study) => study.run(out),
        Command::Report(args) => args.run(out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "firemaze", &mut script);
            Ok(out.write_all(&script)?)
        }
    }
}
