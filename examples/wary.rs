//! Your own strategy, in a batch or in the window.
//!
//! ```text
//! cargo run --release --example wary
//! cargo run --release --example wary -- watch
//! ```

use firemaze::{
    lab::{Control, Settings},
    search::{Algorithm, Searcher},
    strategy::{Decision, Entrant, Observation, Strategy},
    world::Direction,
};

/// Stays off cells that touch the fire, unless there is no other way.
#[derive(Default)]
struct Wary {
    searcher: Searcher,
}

impl Strategy for Wary {
    fn decide(&mut self, seen: &Observation) -> Decision {
        let mut safe = seen.maze.floor().clone();
        for &cell in seen.fire.cells() {
            let near = Direction::ALL
                .map(|way| cell.step(way))
                .into_iter()
                .chain([cell]);
            near.filter(|&near| near != seen.position && seen.maze.size().contains(near))
                .for_each(|near| safe.set(near, false));
        }
        let from = seen.position;
        let to = seen.maze.goal;
        let route = self.searcher.search(Algorithm::Bfs, &safe, from, to).route;
        let route = route.or_else(|| {
            self.searcher
                .search(Algorithm::Bfs, &seen.passable(), from, to)
                .route
        });
        route.map(|route| route.steps[0]).into()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let wary = Entrant::new("wary", Wary::default);

    #[cfg(feature = "gui")]
    if std::env::args().any(|argument| argument == "watch") {
        return Ok(firemaze::game::watch(None, vec!["replan".parse()?, wary])?);
    }

    let settings = Settings {
        dim: Some(30),
        q: Some("0:0.6:0.1".parse()?),
        ..Settings::default()
    };
    println!(
        "{}",
        settings
            .resolve()?
            .with(wary)
            .run("results/wary".as_ref(), &Control::default())?
    );
    Ok(())
}
