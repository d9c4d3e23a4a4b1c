//! The error for a name that is not known.

use std::fmt;

/// A name that is none of the choices. Its message suggests the nearest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownName {
    /// What it should have named, such as "strategy".
    pub kind: &'static str,
    /// The name as it was given.
    pub given: String,
    /// The choices.
    pub known: Vec<&'static str>,
}

impl UnknownName {
    /// The place among `known` of the name that `given` is, in any case.
    pub(super) fn find(
        kind: &'static str,
        given: &str,
        known: Vec<&'static str>,
    ) -> Result<usize, Self> {
        let given = given.trim();
        let place = known
            .iter()
            .position(|name| name.eq_ignore_ascii_case(given));
        place.ok_or_else(|| Self {
            kind,
            given: given.into(),
            known,
        })
    }

    /// The choice that was probably meant.
    pub fn nearest(&self) -> Option<&'static str> {
        let likeness = |name: &str| strsim::jaro_winkler(&self.given.to_lowercase(), name);
        let nearest = self
            .known
            .iter()
            .copied()
            .max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
        nearest.filter(|name| likeness(name) > 0.7)
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "unknown {} `{}`; ", self.kind, self.given)?;
        if let Some(name) = self.nearest() {
            write!(f, "did you mean `{name}`? ")?;
        }
        write!(f, "The choices are {}", self.known.join(", "))
    }
}
