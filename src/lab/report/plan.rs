//! How large each of the report's experiments is.

/// How large a report to make.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
    serde::Serialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Preset {
    /// Small mazes, and a short time limit for Problem 4
    #[default]
    Quick,
    /// Large mazes, and the real minute for Problem 4
    Full,
}

/// So many mazes of one size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub dim: u32,
    pub mazes: u32,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub reach: Sample,
    pub explored: Sample,
    pub comparison: Sample,
    pub largest_seconds: f64,
    pub main: Sample,
    pub main_q: &'static str,
    pub tiny: Sample,
    pub budget: Sample,
    pub budgets: &'static [u32],
    pub scenarios: Sample,
}

impl Preset {
    /// How long it takes, in words.
    pub fn length(self) -> &'static str {
        match self {
            Self::Quick => "under a minute on two cores",
            Self::Full => "under an hour on two cores",
        }
    }

    pub(super) fn plan(self) -> Plan {
        let sample = |dim, mazes| Sample { dim, mazes };
        match self {
            Self::Quick => Plan {
                reach: sample(200, 1000),
                explored: sample(100, 500),
                comparison: sample(200, 200),
                largest_seconds: 0.25,
                main: sample(50, 200),
                main_q: "0:1:0.1",
                tiny: sample(5, 300),
                budget: sample(20, 350),
                budgets: &[64, 256, 1024],
                scenarios: sample(30, 200),
            },
            Self::Full => Plan {
                reach: sample(1000, 2000),
                explored: sample(1000, 300),
                comparison: sample(1000, 200),
                largest_seconds: 60.0,
                main: sample(200, 300),
                main_q: "0:1:0.05",
                tiny: sample(5, 5000),
                budget: sample(20, 4000),
                budgets: &[64, 256, 1024, 4096],
                scenarios: sample(100, 1000),
            },
        }
    }
}
