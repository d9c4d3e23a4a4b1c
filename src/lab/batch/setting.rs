//! The settings that a sweep can vary, and how they are laid out in a plot or a table.

use itertools::Itertools;

use super::SummaryRow;

/// Where two have as many values, the earlier one goes along the x axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Setting {
    Q,
    P,
    Dim,
    Traps,
}

impl Setting {
    pub fn value(self, row: &SummaryRow) -> f64 {
        match self {
            Self::Q => row.q.get(),
            Self::P => row.p,
            Self::Dim => row.dim.into(),
            Self::Traps => row.traps,
        }
    }

    /// What it measures, for a title.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Q => "flammability",
            Self::P => "wall density",
            Self::Dim => "maze size",
            Self::Traps => "trap density",
        }
    }

    pub fn axis_label(self) -> String {
        match self {
            Self::Q | Self::P => format!("{} {self}", self.meaning()),
            Self::Dim => format!("{} (dim)", self.meaning()),
            Self::Traps => self.meaning().into(),
        }
    }

    /// Its distinct values among `rows`, in rising order.
    pub fn values<'a>(self, rows: impl IntoIterator<Item = &'a SummaryRow>) -> Vec<f64> {
        let values = rows.into_iter().map(|row| self.value(row)).dedup();
        values.sorted_by(f64::total_cmp).dedup().collect()
    }
}

/// One setting along the x axis, and a panel for each combination of the others that vary.
#[derive(Clone, Debug)]
pub(crate) struct Arrangement {
    pub x: Setting,
    pub panels: Vec<Setting>,
}

impl Arrangement {
    /// For the rows of one or more runs. Along x goes `preferred` if it varies, or else the setting with the most values.
    ///
    /// A setting that differs only between runs is no reason for panels, since the runs are to be compared.
    pub fn of(runs: &[&[SummaryRow]], preferred: Option<Setting>) -> Self {
        let all = <Setting as strum::VariantArray>::VARIANTS.iter().copied();
        let within_runs =
            |setting: &Setting| runs.iter().map(|&rows| setting.values(rows).len()).max();
        let over_runs = |setting: &Setting| setting.values(runs.iter().copied().flatten()).len();
        let x = (all.clone().rev())
            .max_by_key(|setting| {
                let is_preferred = preferred == Some(*setting) && within_runs(setting) > Some(1);
                (is_preferred, within_runs(setting), over_runs(setting))
            })
            .unwrap_or(Setting::Q);
        let panels = [Setting::Dim, Setting::P, Setting::Traps, Setting::Q]
            .into_iter()
            .filter(|setting| *setting != x && within_runs(setting) > Some(1));
        Self {
            x,
            panels: panels.collect(),
        }
    }

    /// Such as "dim = 20, p = 0.3". It is empty when there is only one panel.
    pub fn panel_title(&self, row: &SummaryRow) -> String {
        let parts = self.panels.iter();
        parts
            .map(|setting| format!("{setting} = {}", setting.value(row)))
            .join(", ")
    }

    /// Groups `items`, each of which has a row, by panel. Panels come in rising order, and so does x within each.
    pub fn group<'a, T>(
        &self,
        items: impl IntoIterator<Item = T>,
        row: impl Fn(&T) -> &'a SummaryRow,
    ) -> Vec<(String, Vec<T>)> {
        // The bits of numbers that are not negative sort as the numbers do.
        let panel = |item: &T| -> Vec<u64> {
            let values = self.panels.iter().map(|setting| setting.value(row(item)));
            values.map(f64::to_bits).collect()
        };
        let sorted = items
            .into_iter()
            .sorted_by_cached_key(|item| (panel(item), self.x.value(row(item)).to_bits()));
        let groups = sorted.chunk_by(panel);
        let groups = groups
            .into_iter()
            .map(|(_, items)| items.collect::<Vec<_>>());
        groups
            .map(|items| (self.panel_title(row(&items[0])), items))
            .collect()
    }
}
