//! What a run does about stored rows whose strategy may not be the present one.

use super::{Stored, Survey, Sweep, VERSIONS, Versions};
use crate::{
    lab::{Control, FolderError, Result, folder::Claim},
    strategy::{Entrant, Mismatch},
};

/// The columns of the strategies that must play every trial again. `versions` are the stored and the present ones.
///
/// # Errors
/// If the stored run was interrupted and the user's own strategy has changed, since they meant to resume it.
pub(super) fn find_outdated_columns(
    claim: &Claim<Sweep>,
    survey: &Survey,
    [stored, current]: [&Versions; 2],
    control: &Control,
) -> Result<Vec<usize>> {
    let (directory, sweep) = (claim.folder, &claim.experiment);
    let control = sweep
        .tournament
        .as_ref()
        .map_or(control, |entry| &entry.control);
    let is_batch = sweep.tournament.is_none();
    let row_count: u64 = survey.rows.iter().sum();
    let is_filled =
        |sweep: &Sweep| row_count == sweep.trial_count() * sweep.strategies.len() as u64;
    let is_repeated = is_batch && survey.is_tidy && is_filled(sweep);
    // A finished directory from before `versions.toml` stays as it is, unless rows are to be written to it.
    if is_repeated
        && !directory.join(VERSIONS).exists()
        && sweep
            .strategies
            .iter()
            .all(|name| Entrant::is_built_in(name))
    {
        return Ok(Vec::new());
    }

    let mut outdated = Vec::new();
    for (column, name) in sweep
        .strategies
        .iter()
        .enumerate()
        .filter(|&(column, _)| survey.rows[column] > 0)
    {
        let is_custom = !Entrant::is_built_in(name);
        let message = match stored.check_same(current, name) {
            _ if is_repeated && is_custom => {
                format!("The batch was finished. `{name}` plays again, in case it has changed.")
            }
            Ok(()) => continue,
            Err(Mismatch::Changed(change))
                if is_batch && is_custom && !is_filled(&Stored::open(directory)?.sweep) =>
            {
                return Err(FolderError::StrategyChanged {
                    folder: directory.into(),
                    strategy: name.into(),
                    change,
                }
                .into());
            }
            Err(mismatch) => format!("`{name}` plays again, since it {mismatch}."),
        };
        control.say(&message);
        outdated.push(column);
    }
    Ok(outdated)
}
