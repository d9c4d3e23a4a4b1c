//! The table of built-in strategies. Everything else learns of them from here.

use super::{
    Backtrack, Blindfold, Budget, Buffer, Ember, Exact, Explore, Flare, LimitError, PlanOnce,
    Replan, Style, instance::Access, lookahead, shortest::ShortestRoutes, style::Shape,
};
use crate::world::Map;

/// What a strategy is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Knowledge {
    /// The four cells around it.
    Neighbours,
    /// The maze and the fire so far.
    Present,
    /// Also the fire's future, which makes it a ceiling and no real strategy.
    Future,
}

pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub help: &'static str,
    /// Raise it with any change to its moves, so that stored rows do not pass for the new ones.
    pub(super) version: u32,
    pub(super) make: fn(Budget) -> Access,
    /// Whether `NAME:BUDGET` can set the budget that `make` and `memory` are given.
    pub(super) takes_budget: bool,
    pub knows: Knowledge,
    /// Whether it runs when nobody is named.
    pub is_usual: bool,
    /// Refuses a map that is too large for it.
    pub(super) limit: fn(&Map) -> Result<(), LimitError>,
    /// Up to this dim its limit may admit one random maze and refuse the next.
    pub borderline_dim: u32,
    /// The most bytes that it needs on a map, beyond a few for each cell.
    pub(super) memory: fn(Budget, &Map) -> usize,
    /// The most cells on which it plays a trial while a player waits.
    #[cfg_attr(not(feature = "screens"), expect(dead_code, reason = "only Play asks"))]
    pub quick_cells: usize,
    /// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
    /// Their yellow is darkened to show on white, and the ninth is a violet.
    pub(super) style: Style,
}

const PLAN_ONCE: BuiltIn = BuiltIn {
    name: "plan-once",
    help: "one shortest path, followed blindly",
    version: 2,
    make: |_| Access::fair(PlanOnce::default()),
    takes_budget: false,
    knows: Knowledge::Present,
    is_usual: true,
    limit: |_| Ok(()),
    borderline_dim: 0,
    memory: |_, map| ShortestRoutes::memory(map),
    quick_cells: usize::MAX,
    style: Style::new(0x56b4e9, Shape::Square),
};

/// Each row gives what differs from `plan-once`.
static TABLE: [BuiltIn; 9] = [
    PLAN_ONCE,
    BuiltIn {
        name: "replan",
        help: "a shortest path around the present fire",
        version: 2,
        make: |_| Access::fair(Replan::default()),
        style: Style::new(0xe69f00, Shape::TriangleUp),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "buffer",
        help: "as replan, but a cell clear of the fire if it can",
        version: 2,
        make: |_| Access::fair(Buffer::default()),
        memory: |_, map| 3 * ShortestRoutes::memory(map),
        is_usual: false,
        style: Style::new(0x9467e0, Shape::Hexagon),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "ember",
        help: "the route that does best over simulated futures",
        version: 2,
        make: |_| Access::fair(Ember::default()),
        limit: lookahead::admit,
        memory: |_, map| Ember::memory(map),
        style: Style::new(0x009e73, Shape::Circle),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "flare",
        help: "the best move on a budget: flare:4096 or flare:10s",
        version: 2,
        make: |budget| Access::fair(Flare::new(budget)),
        takes_budget: true,
        is_usual: false,
        limit: lookahead::admit,
        memory: Flare::memory,
        quick_cells: 64 * 64,
        style: Style::new(0xcc79a7, Shape::Diamond),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "exact",
        help: "the best possible policy, on tiny mazes",
        version: 1,
        make: |_| Access::fair(Exact::default()),
        is_usual: false,
        limit: Exact::admit,
        borderline_dim: 8,
        memory: |_, map| Exact::memory(map),
        quick_cells: 0,
        style: Style::new(0x0072b2, Shape::Pentagon),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "backtrack",
        help: "senses four cells, and walks back from dead ends",
        version: 1,
        make: |_| Access::fair(Blindfold::<Backtrack>::default()),
        knows: Knowledge::Neighbours,
        is_usual: false,
        style: Style::new(0xd55e00, Shape::TriangleLeft),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "explore",
        help: "senses four cells, and plans over what it has seen",
        version: 1,
        make: |_| Access::fair(Blindfold::<Explore>::default()),
        knows: Knowledge::Neighbours,
        is_usual: false,
        style: Style::new(0xb8a900, Shape::TriangleRight),
        ..PLAN_ONCE
    },
    BuiltIn {
        name: "oracle",
        help: "knows the fire's future: a ceiling",
        version: 1,
        make: |_| Access::Oracle(Box::default()),
        knows: Knowledge::Future,
        style: Style::new(0x8c8c94, Shape::TriangleDown),
        ..PLAN_ONCE
    },
];

impl BuiltIn {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        TABLE.iter()
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|built_in| built_in.name == name)
    }

    /// The help of a flag that takes a list of strategies.
    pub fn list_help() -> String {
        let lines: String = Self::all()
            .map(|row| format!("\n  {:<10} {}", row.name, row.help))
            .collect();
        let usual: Vec<_> = Self::all()
            .filter(|row| row.is_usual)
            .map(|row| row.name)
            .collect();
        format!(
            "The strategies to run [default: {}]{lines}",
            usual.join(",")
        )
    }
}
