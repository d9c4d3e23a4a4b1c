//! Search: the five searches on one maze, step by step.

mod comparison;
mod plot;
pub(super) mod ui;

use bevy::prelude::*;
pub(super) use comparison::Compare;
use comparison::{Comparison, SearchTrace};

use super::{
    Presenting, Screen,
    activity::Activity,
    edit::{Document, Tool, brush::Stroke},
    handover::{Board, OpenBoard},
    keys::Presses,
    notice::Notice,
    platform, presentation,
    timeline::Timeline,
};
use crate::{
    search::Algorithm,
    sim::Trial,
    task::Task,
    world::{Map, Probability, Recipe, Seed, Size},
};

/// Five traces are kept, at 20 bytes a cell each.
const MAX_CELLS: usize = 1024 * 1024;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Viewer>()
        .add_systems(Update, receive_board.before(read_keys))
        .add_systems(
            Update,
            (
                read_keys,
                start_searches,
                collect_searches,
                wait_for_start.run_if(presentation::has_begun),
                move_playhead,
            )
                .chain()
                .run_if(in_state(Screen::Search)),
        );
}

#[derive(Resource)]
pub(super) struct Viewer {
    pub recipe: Recipe,
    pub seed: Seed,
    pub solvable_only: bool,
    /// A map to use instead of a random maze.
    pub drawn: Option<Document>,
    /// The flammability that the map came with, for when it goes on.
    q: Probability,
    pub comparison: Option<Comparison>,
    /// Whether `comparison` is of another maze than the settings ask for.
    pub stale: bool,
    /// The revision of `drawn` that was last searched.
    searched: Option<u64>,
    /// Whether the searches under way follow a stroke, and so should be shown finished.
    is_redrawn: bool,
    /// The one search on show, by its place.
    pub enlarged: Option<usize>,
    searching: Option<Task<anyhow::Result<Comparison>>>,
    pub timeline: Timeline,
}

impl Default for Viewer {
    fn default() -> Self {
        let recipe = Recipe::new(25, Probability::percent(28));
        let timeline = Timeline::new(40.0, 200_000.0);
        Self {
            recipe,
            seed: Seed(0),
            solvable_only: true,
            drawn: None,
            q: Trial::default().q,
            comparison: None,
            stale: true,
            searched: None,
            is_redrawn: false,
            enlarged: None,
            searching: None,
            timeline,
        }
    }
}

impl Viewer {
    pub fn board(&self) -> Option<Board> {
        Some(Board::Map(self.comparison.as_ref()?.map.clone(), self.q))
    }

    pub fn is_preparing(&self) -> bool {
        self.stale || self.searching.is_some()
    }

    fn end(&self) -> Option<u32> {
        self.comparison.as_ref().map(Comparison::steps)
    }

    /// A stroke that begins on floor draws walls, and any other clears them.
    pub fn paint(&mut self, stroke: Stroke) {
        let is_changing_maze = self.stale || self.searching.is_some() && !self.is_redrawn;
        let Some(comparison) = self.comparison.as_ref().filter(|_| !is_changing_maze) else {
            return;
        };
        let map = &comparison.map;
        let mut tool = Tool::Erase;
        if let Stroke::Begin { cell, .. } = stroke {
            self.drawn
                .get_or_insert_with(|| Document::new(Map::clone(map)));
            if map.obstacle(cell).is_none() {
                tool = Tool::Wall;
            }
        }
        if let Some(document) = &mut self.drawn {
            document.follow(stroke, tool);
        }
    }

    pub fn leave_drawn_map(&mut self) {
        self.drawn = None;
        self.stale = true;
    }
}

pub(super) fn check_size(size: Size) -> anyhow::Result<()> {
    anyhow::ensure!(
        size.area() <= MAX_CELLS,
        "the viewer shows up to 1024×1024 cells; try `firemaze solve`"
    );
    Ok(())
}

fn receive_board(mut boards: EventReader<OpenBoard>, mut viewer: ResMut<Viewer>) {
    for board in boards.read() {
        if let OpenBoard::Search(map, q) = board {
            viewer.drawn = Some(Document::new(Map::clone(map)));
            viewer.q = *q;
            viewer.stale = true;
        }
    }
}

fn read_keys(presses: Res<Presses>, mut viewer: ResMut<Viewer>) {
    let end = viewer.end();
    viewer.timeline.obey_keys(&presses, end);
    for press in presses.iter() {
        match (press.command, press.letter) {
            (false, Some('n')) => {
                viewer.seed.0 = viewer.seed.0.wrapping_add(1);
                viewer.leave_drawn_map();
            }
            (false, Some('e')) => {
                let next = viewer.enlarged.map_or(0, |place| place + 1);
                viewer.enlarged = Some(next).filter(|&next| next < Algorithm::ALL.len());
            }
            (true, Some('z')) if !press.shift => viewer.drawn.iter_mut().for_each(Document::undo),
            (true, Some('z' | 'y')) => viewer.drawn.iter_mut().for_each(Document::redo),
            _ => {}
        }
    }
}

fn start_searches(mut viewer: ResMut<Viewer>) {
    let revision = viewer.drawn.as_ref().map(Document::revision);
    // During a stroke, one set of searches finishes before the next begins.
    let is_redrawn = revision != viewer.searched && viewer.searching.is_none();
    if !viewer.stale && !is_redrawn {
        return;
    }
    viewer.is_redrawn = !std::mem::take(&mut viewer.stale);
    viewer.searched = revision;
    let Viewer {
        recipe,
        seed,
        solvable_only,
        ..
    } = *viewer;
    let drawn = viewer.drawn.as_ref().map(|document| document.map().clone());
    viewer.searching = Some(platform::start(drawn.map_or(
        Compare::Random {
            recipe,
            seed,
            solvable_only,
        },
        Compare::Drawn,
    )));
}

fn collect_searches(
    mut viewer: ResMut<Viewer>,
    presenting: Res<Presenting>,
    mut activity: ResMut<Activity>,
    mut notice: ResMut<Notice>,
) {
    let Some(searched) = activity.poll(&mut viewer.searching) else {
        return;
    };
    let Some(comparison) = notice.report(searched) else {
        // Strokes must go to the maze on show.
        viewer.drawn = None;
        viewer.searched = None;
        return;
    };
    viewer.timeline.restart();
    if viewer.is_redrawn {
        viewer.timeline.jump(comparison.steps());
    } else if presenting.0 {
        viewer.timeline.jump(0);
    }
    viewer.comparison = Some(comparison);
}

fn wait_for_start(mut viewer: ResMut<Viewer>) {
    let end = viewer.end();
    viewer.timeline.wait_for_start(end);
}

fn move_playhead(time: Res<Time>, mut viewer: ResMut<Viewer>, mut activity: ResMut<Activity>) {
    if let Some(steps) = viewer
        .end()
        .filter(|_| activity.is_attended() && viewer.timeline.is_moving())
    {
        viewer.timeline.advance(time.delta_secs_f64(), steps);
        activity.animate();
    }
}
