//! An agent crosses a random maze while a fire spreads through it.
//!
//! The modules are layers, and each imports only those below it:
//!
//! | Module | What it holds |
//! |---|---|
//! | `python` | The native module of the Gymnasium environment (feature `python`) |
//! | [`cli`] | The `firemaze` command |
//! | `game` | The window (feature `gui`, or `web` in a browser) |
//! | [`lab`] | Batches, statistics, plots, studies and the report |
//! | [`puzzle`] | Boards for players: people to rescue, par, and dealing |
//! | [`sim`] | The ECS simulation and its tick schedule |
//! | [`strategy`] | The [`Strategy`](strategy::Strategy) trait and the built-in strategies |
//! | [`search`] | DFS, BFS, A* and greedy search |
//! | [`world`] | Grids, mazes, map files, seeds and the fire rule |
//! | [`task`] | Progress, cancellation, and work off the frame |

#![cfg_attr(
    target_family = "wasm",
    allow(
        dead_code,
        unused_imports,
        unfulfilled_lint_expectations,
        reason = "a browser has no command line, which is the only user of some items"
    )
)]

#[cfg(not(target_family = "wasm"))]
pub mod cli;
#[cfg(feature = "screens")]
pub mod game;
pub mod lab;
pub mod puzzle;
#[cfg(feature = "python")]
mod python;
pub mod search;
pub mod sim;
pub mod strategy;
pub mod task;
mod terminal;
pub mod world;
