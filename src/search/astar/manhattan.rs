//! The fringe under the Manhattan distance: a step towards the goal keeps `f`, and any other adds 2.

use super::{Entry, Fringe};
use crate::{
    search::{marks::CellMarks, stack::Stack},
    world::{Cell, Terrain},
};

#[derive(Debug, Default)]
pub(in crate::search) struct Manhattan {
    now: Stack<Entry>,
    later: Stack<Entry>,
    goal: Cell,
}

impl Manhattan {
    #[inline(always)]
    fn list(&mut self, (is_wanted, entry): (bool, Entry), is_towards_goal: bool) {
        if is_towards_goal {
            self.now.push_if(is_wanted, entry);
        } else {
            self.later.push_if(is_wanted, entry);
        }
    }
}

impl Fringe for Manhattan {
    #[inline(always)]
    fn restart(&mut self, first: Entry, _: Cell, goal: Cell) {
        self.now.clear();
        self.later.clear();
        self.goal = goal;
        self.now.push_if(true, first);
    }

    #[inline(always)]
    fn offer(&mut self, [up, left, down, right]: [(bool, Entry); 4], from: Cell) {
        let goal = self.goal;
        self.list(up, from.y > goal.y);
        self.list(left, from.x > goal.x);
        self.list(down, from.y < goal.y);
        self.list(right, from.x < goal.x);
    }

    #[inline(always)]
    fn take(&mut self, grid: &mut CellMarks<'_, impl Terrain>) -> Entry {
        loop {
            match self.now.pop() {
                Some(entry) if entry.is_current(grid.marks()) => return entry,
                Some(_) => {}
                None => std::mem::swap(&mut self.now, &mut self.later),
            }
        }
    }

    #[inline(always)]
    fn bytes(&self) -> usize {
        self.now.bytes() + self.later.bytes()
    }
}
