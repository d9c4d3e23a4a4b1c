//! The teaching maps.

/// A map that makes one point, at this flammability in per cent.
pub(in crate::game) struct Lesson {
    pub name: &'static str,
    pub point: &'static str,
    pub q: u8,
    pub text: &'static str,
}

pub(in crate::game) const LESSONS: [Lesson; 4] = [
    Lesson {
        name: "Two doors",
        point: "The near door looks open, and will not be.",
        q: 30,
        text: include_str!("../../../assets/maps/two-doors.txt"),
    },
    Lesson {
        name: "Firebreak",
        point: "Walls stop fire. Traps stop only you.",
        q: 25,
        text: include_str!("../../../assets/maps/firebreak.txt"),
    },
    Lesson {
        name: "The cup",
        point: "Greedy search walks into it, and pays in path length.",
        q: 10,
        text: include_str!("../../../assets/maps/cup.txt"),
    },
    Lesson {
        name: "Tiny gamble",
        point: "Is the short way worth it? Small enough to ask exact.",
        q: 20,
        text: include_str!("../../../assets/maps/tiny-gamble.txt"),
    },
];
