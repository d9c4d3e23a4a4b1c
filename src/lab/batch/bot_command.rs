//! Naming an outside program.

use std::{fmt, str::FromStr, time::Duration};

use serde_with::{DeserializeFromStr, SerializeDisplay};

use crate::strategy::{Entrant, NameError};

/// An outside program and its name, written `NAME=COMMAND`. The command is split as a shell would, but no shell runs.
#[derive(Clone, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct BotCommand {
    pub(super) name: String,
    pub(super) words: Vec<String>,
}

impl BotCommand {
    /// The command of `entrant`, if it is a bot.
    #[cfg(feature = "screens")]
    pub(crate) fn of(entrant: &Entrant) -> Option<Self> {
        entrant.as_bot().map(|(words, _)| Self {
            name: entrant.name().into(),
            words: words.into(),
        })
    }

    /// The bot as a strategy.
    pub fn entrant(&self, timeout: Duration) -> Entrant {
        Entrant::bot(&self.name, self.words.clone(), timeout)
    }
}

/// What is wrong with a bot's `NAME=COMMAND`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum BotCommandError {
    #[error("`{0}` is not NAME=COMMAND")]
    NoName(String),
    #[error(transparent)]
    Name(#[from] NameError),
    #[error("the bot `{0}` has no command")]
    NoCommand(String),
    #[error("the command of the bot `{0}` has a missing closing quote")]
    UnclosedQuote(String),
}

impl FromStr for BotCommand {
    type Err = BotCommandError;

    fn from_str(text: &str) -> Result<Self, BotCommandError> {
        let (name, command) = text
            .split_once('=')
            .ok_or_else(|| BotCommandError::NoName(text.into()))?;
        Entrant::check_new_name(name.trim())?;
        match shell_words::split(command) {
            Ok(words) if !words.is_empty() => Ok(Self {
                name: name.trim().into(),
                words,
            }),
            Ok(_) => Err(BotCommandError::NoCommand(name.into())),
            Err(_) => Err(BotCommandError::UnclosedQuote(name.into())),
        }
    }
}

impl fmt::Display for BotCommand {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, shell_words::join(&self.words))
    }
}
