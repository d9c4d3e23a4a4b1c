//! `firemaze study` and `firemaze report`.

use std::{io::Write, num::NonZero, path::PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

use super::job;
use crate::{
    lab::{self, BotCommand, Density, Explored, Largest, Preset, Reach, Study},
    search::Algorithm,
    world::{ProbabilityList, Seed},
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// The chance that the goal can be reached, against p
    #[command(
        after_help = "Example:\n  firemaze study reach --dim 200 --p 0.2:0.5:0.01 --mazes 2000 --out results"
    )]
    Reach(Args<DensityFlags>),
    /// Cells explored by BFS minus those explored by A*, against p
    #[command(
        after_help = "Example:\n  firemaze study explored --dim 100 --p 0:0.5:0.05 --out results"
    )]
    Explored(Args<DensityFlags>),
    /// The largest maze that each search solves in a minute
    #[command(after_help = "Example:\n  firemaze study largest --seconds 1 --out results")]
    Largest(Args<LargestFlags>),
}

#[derive(clap::Args)]
pub(super) struct Args<Settings: clap::Args> {
    #[command(flatten)]
    settings: Settings,
    /// Threads to work on; `largest` always uses one [default: all cores]
    #[arg(long, value_name = "T")]
    threads: Option<NonZero<usize>>,
    /// Where to write [default: a folder under results/, named after the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct DensityFlags {
    /// Cells along each side of a maze
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u32).range(2..=20_000))]
    dim: u32,
    /// Wall densities, as 0.1,0.3 or FROM:TO:STEP
    #[arg(long, value_name = "LIST", default_value = "0:0.6:0.02")]
    p: ProbabilityList,
    /// Mazes at each density
    #[arg(long, value_name = "M", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    mazes: u32,
    /// Decides every maze
    #[arg(long, value_name = "S", default_value_t)]
    seed: Seed,
}

impl From<DensityFlags> for Density {
    fn from(
        DensityFlags {
            dim,
            p,
            mazes,
            seed,
        }: DensityFlags,
    ) -> Self {
        Self {
            dim,
            p,
            mazes,
            seed,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct LargestFlags {
    /// Time allowed for one maze, generation and path included
    #[arg(long, default_value_t = 60.0, value_parser = seconds)]
    seconds: f64,
    /// The searches to measure
    #[arg(long, value_name = "A,B,...", value_delimiter = ',', default_values_t = Algorithm::ALL.to_vec())]
    algorithms: Vec<Algorithm>,
    /// Decides every maze
    #[arg(long, value_name = "S", default_value_t)]
    seed: Seed,
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds| (0.01..=86_400.0).contains(seconds))
        .ok_or("it must be from 0.01 to 86400")
}

impl From<LargestFlags> for Largest {
    fn from(
        LargestFlags {
            seconds,
            algorithms,
            seed,
        }: LargestFlags,
    ) -> Self {
        Self {
            seconds,
            algorithms,
            seed,
        }
    }
}

impl Command {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Reach(args) => args.run(|flags| Reach(flags.into()), out),
            Self::Explored(args) => args.run(|flags| Explored(flags.into()), out),
            Self::Largest(args) => args.run(Largest::from, out),
        }
    }
}

impl<Settings: clap::Args> Args<Settings> {
    fn run<S: Study>(self, study: impl FnOnce(Settings) -> S, out: &mut impl Write) -> Result<()> {
        let study = study(self.settings);
        let folder = self
            .out
            .unwrap_or_else(|| lab::default_folder(S::NAME, &study));
        let rows = job::supervise(self.threads, |control| study.run(&folder, control))?;
        job::announce(&folder);
        Ok(writeln!(out, "{}", S::table(&rows)?)?)
    }
}

#[derive(clap::Args)]
pub(super) struct Report {
    #[arg(long, default_value_t, help = preset_help(), ignore_case = true, value_parser = PossibleValuesParser::new(Preset::VARIANTS).try_map(|name| name.parse::<Preset>()))]
    preset: Preset,
    /// Decides every maze and fire
    #[arg(long, value_name = "S", default_value_t)]
    seed: Seed,
    /// Enter an outside program as your own strategy in Problems 5 and 6; may be repeated
    #[arg(long = "bot", value_name = "NAME=COMMAND")]
    bots: Vec<BotCommand>,
    /// The name to put under the title
    #[arg(long, value_name = "TEXT")]
    author: Option<String>,
    /// Threads to work on [default: all cores]
    #[arg(long, value_name = "T")]
    threads: Option<NonZero<usize>>,
    /// Where to write. The same command resumes there [default: a folder under results/, named after the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn preset_help() -> String {
    format!(
        "How large an experiment to run: quick takes {}; full gives Problem 4 its real minute, and takes {}",
        Preset::Quick.length(),
        Preset::Full.length()
    )
}

impl Report {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let folder = self
            .out
            .unwrap_or_else(|| lab::default_folder("report", &(self.preset, self.seed)));
        let report = lab::Report {
            preset: self.preset,
            seed: self.seed,
            bots: self.bots,
            author: self.author,
        };
        let page = job::supervise(self.threads, |control| report.write(&folder, control))?;
        super::print_text(out, page.display())
    }
}
