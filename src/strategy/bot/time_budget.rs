//! The bound on the time that a slow or hanging bot can cost a batch.

use std::time::Duration;

/// The time of one reply that is not charged is the timeout over this.
const ALLOWANCE_DIVISOR: u32 = 20;
/// The capacity of the reserve, in allowances. It covers two timeouts and not three.
const RESERVE_ALLOWANCES: u32 = 50;
/// How the cause of an exhausted budget begins.
const CAUSE_PREFIX: &str = "keeps";

/// A reserve that pays for the time by which replies exceed their allowance, and regains one allowance in each trial.
///
/// Each thread's copy of a bot has its own, so that whether a bot is stopped does not depend on the thread count.
#[derive(Debug)]
pub(crate) struct TimeBudget {
    timeout: Duration,
    /// The part of the reserve that is spent.
    deficit: Duration,
}

impl TimeBudget {
    pub(super) fn new(timeout: Duration) -> Self {
        Self {
            timeout,
            deficit: Duration::ZERO,
        }
    }

    /// Whether `cause` is an error of [`Self::charge`].
    pub fn is_exhaustion(cause: &str) -> bool {
        cause.starts_with(CAUSE_PREFIX)
    }

    pub(super) fn begin_trial(&mut self) {
        self.deficit = self
            .deficit
            .saturating_sub(self.timeout / ALLOWANCE_DIVISOR);
    }

    /// Charges for a reply or a restart that took `elapsed`. `latest_fault` is the bot's, if that is why it took so long.
    ///
    /// # Errors
    /// Once the reserve is spent. The cause follows the bot's name.
    pub(super) fn charge(
        &mut self,
        elapsed: Duration,
        latest_fault: Option<&str>,
    ) -> Result<(), String> {
        let allowance = self.timeout / ALLOWANCE_DIVISOR;
        let reserve = allowance.saturating_mul(RESERVE_ALLOWANCES);
        self.deficit += elapsed.saturating_sub(allowance);
        if self.deficit <= reserve {
            return Ok(());
        }
        Err(match latest_fault {
            Some(fault) => {
                let symptom = if elapsed >= self.timeout {
                    "hanging"
                } else {
                    "failing"
                };
                format!(
                    "{CAUSE_PREFIX} {symptom}, and has spent its time reserve of {reserve:?}: it {fault}"
                )
            }
            None => format!(
                "{CAUSE_PREFIX} taking over {allowance:?} to reply, and has spent its time reserve of {reserve:?}: \
                 its last reply took {elapsed:.1?}, which --bot-timeout {} allows",
                (elapsed * ALLOWANCE_DIVISOR).as_secs() + 1
            ),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The number of trials that a bot finishes, of 1,000, with these reply times in seconds for each trial number.
    fn count_finished_trials(reply_times: impl Fn(usize) -> Vec<f64>) -> usize {
        let mut budget = TimeBudget::new(Duration::from_secs(10));
        let is_finished = |&trial: &usize| {
            budget.begin_trial();
            let mut times = reply_times(trial).into_iter().map(Duration::from_secs_f64);
            times.all(|elapsed| budget.charge(elapsed, None).is_ok())
        };
        (0..1000).take_while(is_finished).count()
    }

    #[test]
    fn quick_replies_do_not_pay_for_timeouts() {
        assert_eq!(
            count_finished_trials(|_| [vec![0.001; 500], vec![10.0]].concat()),
            2
        );
    }

    #[test]
    fn slow_replies_are_stopped_within_one_trial() {
        assert_eq!(count_finished_trials(|_| vec![3.0; 11]), 0);
    }

    #[test]
    fn moderate_replies_and_rare_timeouts_are_never_stopped() {
        assert_eq!(count_finished_trials(|_| vec![0.5; 200]), 1000);
        let rare_timeout = |trial: usize| vec![if trial.is_multiple_of(20) { 10.0 } else { 0.1 }];
        assert_eq!(count_finished_trials(rare_timeout), 1000);
    }
}
