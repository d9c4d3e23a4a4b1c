//! Strategies by name.

use std::{
    cmp::Ordering, collections::BTreeSet, fmt, path::PathBuf, str::FromStr, sync::Arc,
    time::Duration,
};

use super::{
    Bot, Budget, BuiltIn, Cancel, Fingerprint, Knowledge, LimitError, NameError, PlannerInstance,
    Sandbox, Strategy,
    instance::{Access, Constructor},
};
use crate::world::{Map, UnknownName};

/// A named strategy, ready to enter trials. Each thread makes a copy of its own.
#[derive(Clone, serde_with::DeserializeFromStr)]
pub struct Entrant {
    name: String,
    constructor: Constructor,
    origin: Origin,
}

/// Where a strategy's code is.
#[derive(Clone)]
enum Origin {
    BuiltIn(&'static BuiltIn, Budget),
    /// With a description of its run-time parameters, if they are known.
    ThisProgram(Option<String>),
    /// With the time that it has for a reply.
    Bot(Vec<String>, Duration),
}

impl Entrant {
    /// A spreadsheet would run a cell that starts with one of these.
    pub(crate) const BARRED_FIRST: [char; 4] = ['=', '+', '-', '@'];
    /// In characters.
    pub(crate) const MAX_NAME: usize = 80;

    /// Enters the strategy that `make` returns under `name`.
    pub fn new<S: Strategy + 'static>(
        name: impl Into<String>,
        make: impl Fn() -> S + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            // A closure that captures nothing has no size.
            origin: Origin::ThisProgram(
                (size_of_val(&make) == 0).then(|| std::any::type_name::<S>().into()),
            ),
            constructor: Arc::new(move |_| Access::fair(make())),
        }
    }

    /// Describes the run-time values that decide how a strategy from [`Self::new`] plays, such as `"radius=3"`.
    ///
    /// A batch keeps or merges its stored rows only while the program and `parameters` are the same.
    /// If its constructor captures values and this is not called, it plays every trial again and its shards do not merge.
    #[must_use]
    pub fn with_parameters(mut self, parameters: impl Into<String>) -> Self {
        if let Origin::ThisProgram(own) = &mut self.origin {
            *own = Some(parameters.into());
        }
        self
    }

    /// Enters a [`Bot`] under `name`.
    pub fn bot(name: impl Into<String>, command: Vec<String>, timeout: Duration) -> Self {
        Self {
            name: name.into(),
            origin: Origin::Bot(command.clone(), timeout),
            constructor: Arc::new(move |log| {
                Access::fair(Bot::new(command.clone(), timeout).logging_to(log.clone()))
            }),
        }
    }

    /// Gives a bot a time budget, and confines it by `sandbox` if there is one. Other strategies stay as they are.
    pub(crate) fn with_bot_limits(mut self, sandbox: Option<Arc<Sandbox>>) -> Self {
        if let Origin::Bot(command, timeout) = self.origin.clone() {
            self.constructor = Arc::new(move |log| {
                let bot = Bot::new(command.clone(), timeout).logging_to(log.clone());
                Access::fair(bot.with_limits(sandbox.clone()))
            });
        }
        self
    }

    /// The command of a bot, and the time that it has for a reply.
    pub(crate) fn as_bot(&self) -> Option<(&[String], Duration)> {
        match &self.origin {
            Origin::Bot(command, timeout) => Some((command, *timeout)),
            _ => None,
        }
    }

    /// Every built-in strategy.
    pub fn all_built_in() -> Vec<Self> {
        BuiltIn::all().map(Self::from).collect()
    }

    /// Who runs when nobody is named: the assignment's three strategies and their ceiling.
    pub(crate) fn usual() -> Vec<Self> {
        BuiltIn::all()
            .filter(|row| row.is_usual)
            .map(Self::from)
            .collect()
    }

    /// The built-in strategies with these names.
    #[cfg(feature = "screens")]
    pub(crate) fn named(names: &[&str]) -> Vec<Self> {
        names.iter().filter_map(|name| name.parse().ok()).collect()
    }

    /// The name in results and on screen.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// A name as readers see it. The oracle must never pass for a strategy that one could use.
    pub(crate) fn label(name: &str) -> String {
        let is_ceiling = BuiltIn::named(name).is_some_and(|row| row.knows == Knowledge::Future);
        if is_ceiling {
            format!("{name} (ceiling)")
        } else {
            name.into()
        }
    }

    /// A name cut to so many characters, for a place with little room.
    pub(crate) fn shorten(name: &str, most: usize) -> String {
        match name.char_indices().nth(most) {
            Some((end, _)) => format!("{}…", &name[..end]),
            None => name.into(),
        }
    }

    /// The order in which readers see names: the built-in ones, then the others with `w3` before `w10`, then the ceiling.
    pub(crate) fn reading_order(one: &str, other: &str) -> Ordering {
        let rank = |name: &str| {
            let stem = name.split_once(':').map_or(name, |(stem, _)| stem);
            match BuiltIn::all().zip(0..).find(|(row, _)| row.name == stem) {
                Some((row, place)) => (row.knows == Knowledge::Future, place),
                None => (false, usize::MAX),
            }
        };
        let natural = || alphanumeric_sort::compare_str(one.to_lowercase(), other.to_lowercase());
        rank(one).cmp(&rank(other)).then_with(natural)
    }

    /// Whether `name` is that of a built-in strategy, with or without a budget.
    pub(crate) fn is_built_in(name: &str) -> bool {
        name.parse::<Self>().is_ok()
    }

    /// Checks the name of a strategy that is not built in.
    pub(crate) fn check_new_name(name: &str) -> Result<(), NameError> {
        if name.is_empty()
            || name.starts_with(Self::BARRED_FIRST)
            || name.contains(char::is_control)
        {
            Err(NameError::Characters(name.into()))
        } else if name.chars().count() > Self::MAX_NAME || name.trim() != name {
            Err(NameError::Length(name.into()))
        } else if Self::is_built_in(name) {
            Err(NameError::Taken(name.into()))
        } else {
            Ok(())
        }
    }

    /// Its row in the table, if it is built in.
    pub(crate) fn built_in(&self) -> Option<&'static BuiltIn> {
        match self.origin {
            Origin::BuiltIn(row, _) => Some(row),
            _ => None,
        }
    }

    /// Refuses a map that is too large for this strategy.
    pub(crate) fn admit(&self, map: &Map) -> Result<(), LimitError> {
        self.built_in().map_or(Ok(()), |row| (row.limit)(map))
    }

    /// The most bytes that it needs on `map`, beyond a few for each cell.
    pub(crate) fn memory(&self, map: &Map) -> usize {
        match self.origin {
            Origin::BuiltIn(row, budget) => (row.memory)(budget, map),
            _ => 0,
        }
    }

    /// What marks its present version. For a bot this reads its files, apart from any under `excluded` that it does not name.
    pub(crate) fn fingerprint(&self, excluded: &BTreeSet<PathBuf>) -> Fingerprint {
        match &self.origin {
            Origin::BuiltIn(row, _) => Fingerprint::of_version(row.version),
            Origin::ThisProgram(parameters) => {
                Fingerprint::from_this_program(parameters.as_deref())
            }
            Origin::Bot(command, timeout) => Fingerprint::from_bot(command, *timeout, excluded),
        }
    }

    pub(crate) fn instance(&self, cancel: Cancel) -> PlannerInstance {
        PlannerInstance::new(self.constructor.clone(), cancel)
    }

    fn with_budget(name: String, row: &'static BuiltIn, budget: Budget) -> Self {
        Self {
            name,
            constructor: Arc::new(move |_| (row.make)(budget)),
            origin: Origin::BuiltIn(row, budget),
        }
    }
}

impl From<&'static BuiltIn> for Entrant {
    fn from(row: &'static BuiltIn) -> Self {
        Self::with_budget(row.name.into(), row, Budget::REPEATABLE)
    }
}

impl FromStr for Entrant {
    type Err = NameError;

    /// A built-in strategy, in any case. `flare:4096` and `flare:10s` set FLARE's budget.
    fn from_str(text: &str) -> Result<Self, NameError> {
        let name = text.trim().to_lowercase();
        if let Some((name, budget)) = name.split_once(':')
            && let Some(row) = BuiltIn::named(name).filter(|row| row.takes_budget)
        {
            let budget = budget.parse()?;
            return Ok(Self::with_budget(format!("{name}:{budget}"), row, budget));
        }
        BuiltIn::named(&name).map(Self::from).ok_or_else(|| {
            let known: Vec<_> = BuiltIn::all().map(|row| row.name).collect();
            UnknownName {
                kind: "strategy",
                given: text.trim().into(),
                known,
            }
            .into()
        })
    }
}

impl fmt::Debug for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.name).finish()
    }
}

/// By its name, so only a built-in strategy can be read back.
impl serde::Serialize for Entrant {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.name)
    }
}
