//! The command that opens one trial of a sweep in the window.

use std::path::Path;

use itertools::Itertools;

use super::{MAP, Sweep};
use crate::{
    sim::TrialCoder,
    strategy::{Bot, Entrant},
    terminal::quote_argument,
    world::Tick,
};

/// Of a sweep with more strategies than this, only the one in question and the oracle race.
const MAX_RACERS: usize = 8;

impl Sweep {
    /// Opens the trial with this `code`, paused at `tick`, with the strategy `name` first. The results are in `folder`.
    pub(super) fn watch_command(
        &self,
        folder: &Path,
        code: &str,
        name: &str,
        tick: Tick,
    ) -> String {
        let mut words = vec![format!("firemaze watch --code {code}")];
        if TrialCoder::decode(code, None).is_err() {
            let map = folder.join(MAP);
            words.extend([
                "--map".into(),
                quote_argument(&map.to_string_lossy()).into(),
            ]);
        }
        words.push(format!("--tick {tick}"));

        let others = self.strategies.iter().map(String::as_str);
        let others = others.filter(|_| self.strategies.len() <= MAX_RACERS);
        let racers = [name]
            .into_iter()
            .chain(others)
            .chain(["oracle"])
            .unique()
            .collect_vec();
        let bots = self.bots.iter().filter(|bot| racers.contains(&&*bot.name));
        // A strategy that is compiled into somebody's program cannot be named on the command line.
        let can_be_listed = |racer: &&&str| {
            let is_bot = bots.clone().any(|bot| bot.name == **racer);
            Entrant::is_built_in(racer) || is_bot && !racer.contains(',')
        };
        let listed = racers.iter().filter(can_be_listed).join(",");
        words.extend(["--strategies".into(), quote_argument(&listed).into()]);
        for bot in bots {
            words.extend(["--bot".into(), quote_argument(&bot.to_string()).into()]);
        }
        if self.bot_timeout != Bot::DEFAULT_TIMEOUT {
            words.push(format!("--bot-timeout {}", self.bot_timeout.as_secs_f64()));
        }
        words.join(" ")
    }
}
