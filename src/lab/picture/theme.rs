//! The colours of a picture.

/// What a picture is drawn on.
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
    serde::Deserialize,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Theme {
    /// White, for paper and projectors.
    #[default]
    Light,
    /// Nearly black, as in the window.
    Dark,
}

pub(super) struct Palette {
    pub paper: &'static str,
    pub ink: &'static str,
    pub faint: &'static str,
    pub floor: &'static str,
    pub wall: &'static str,
    pub trap: &'static str,
    pub flame: &'static str,
    pub burnt: &'static str,
    pub start: &'static str,
    pub goal: &'static str,
}

impl Theme {
    pub(super) fn palette(self) -> &'static Palette {
        match self {
            Self::Light => &Palette {
                paper: "#ffffff",
                ink: "#14141a",
                faint: "#4a4a55",
                floor: "#f4f2ee",
                wall: "#2c2f3a",
                trap: "#b9a6d8",
                flame: "#e8431f",
                burnt: "#f7b9a0",
                start: "#0072b2",
                goal: "#009e73",
            },
            Self::Dark => &Palette {
                paper: "#0c0d12",
                ink: "#f2f3f8",
                faint: "#a2a7b8",
                floor: "#1b1d27",
                wall: "#59607a",
                trap: "#6b4a9e",
                flame: "#ff5c26",
                burnt: "#5e1f14",
                start: "#7cc4ff",
                goal: "#5fe3c0",
            },
        }
    }
}
