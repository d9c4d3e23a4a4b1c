//! Integration tests, in one binary so that Bevy is linked once.

mod batch;
#[cfg(unix)]
mod bots;
mod commands;
#[cfg(target_os = "linux")]
mod confinement;
mod fire;
mod folders;
mod grids;
mod growth;
mod intervals;
mod layers;
mod losses;
mod map_files;
mod map_readings;
mod maps;
#[cfg(target_os = "linux")]
mod memory;
mod parsers;
mod processes;
mod published;
mod puzzles;
#[cfg(unix)]
mod received;
mod reference;
mod render;
mod rerouting;
mod runaways;
mod searches;
mod ships;
#[cfg(unix)]
mod slurm;
mod solo_trials;
mod stepping;
mod stored_data;
mod stored_format_2;
mod strategies;
mod support;
mod teachers;
#[cfg(unix)]
mod time_budget;
#[cfg(unix)]
mod tournament;
#[cfg(unix)]
mod tournament_entries;
mod versions;
#[cfg(all(feature = "gui", target_os = "linux"))]
mod window;
