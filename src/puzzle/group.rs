//! Sets of people, and sets of those.

use super::Puzzle;

/// Some of a board's people, by their places in its list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Group(u8);

impl Group {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..1 << Puzzle::MAX_PEOPLE).map(Self)
    }

    pub fn of(person: usize) -> Self {
        Self(1 << person)
    }

    pub fn joined(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, person: usize) -> bool {
        self.joined(Self::of(person)) == self
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Groups(u16);

impl Groups {
    pub fn contains(self, group: Group) -> bool {
        self.0 >> group.0 & 1 == 1
    }

    /// Says whether `group` is new.
    pub fn insert(&mut self, group: Group) -> bool {
        let is_new = !self.contains(group);
        self.0 |= 1 << group.0;
        is_new
    }

    pub fn iter(self) -> impl Iterator<Item = Group> {
        Group::all().filter(move |&group| self.contains(group))
    }

    /// The size of the largest.
    pub fn most(self) -> Option<usize> {
        self.iter().map(Group::len).max()
    }

    /// Only those that no other outnumbers.
    pub fn largest(self) -> Self {
        let most = self.most();
        let mut largest = Self::default();
        for group in self.iter().filter(|group| Some(group.len()) == most) {
            largest.insert(group);
        }
        largest
    }
}
