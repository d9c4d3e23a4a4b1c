//! The plots of one or more sweeps. They follow the settings that vary.

use std::path::Path;

use itertools::Itertools;

use super::{Arrangement, Setting, Summary, SummaryRow};
use crate::{
    lab::{
        Result,
        plot::{Axis, Dash, Figure, HeatMap, HeatPanel, Panel, Series},
        stats::Estimate,
    },
    strategy::{BuiltIn, Entrant, Style},
};

/// Two settings with more values each than this are drawn as a heat map.
const MAX_PANELS_OF_TWO: usize = 8;
/// Of more strategies than this, only the built-in ones and the best others stand out.
const MAX_NAMED: usize = 12;
const BEST_NAMED: usize = 5;
/// The bands of more curves than this would merge into one.
const MAX_BANDS: usize = 8;
const INTERVALS_ELSEWHERE: &str = "The interval of each rate is in summary.csv.";

/// The results to draw together.
pub(in crate::lab) struct Charts<'a> {
    /// Each with the name that tells its curves from the others'. A lone run needs none.
    pub runs: Vec<(String, &'a Summary)>,
    pub caption: String,
}

impl Summary {
    pub(in crate::lab) fn charts(&self) -> Charts<'_> {
        Charts {
            runs: vec![(String::new(), self)],
            caption: self.caption(),
        }
    }

    pub(super) fn draw(&self, folder: &Path) -> Result<()> {
        self.charts().save(folder)
    }
}

impl Charts<'_> {
    /// Writes `success` and `cost`, as SVG and PNG.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let success = || match self.heat_map() {
            Some(heat_map) => heat_map.save(folder, "success"),
            None => self.success().save(folder, "success"),
        };
        let (success, cost) = rayon::join(success, || self.cost().save(folder, "cost"));
        success.and(cost).map(drop)
    }

    pub fn success(&self) -> Figure {
        let arrangement = self.arrange(None);
        let is_clustered = self.runs.iter().any(|(_, run)| run.sweep.mazes.count() > 1);
        let clustered = if is_clustered {
            ", clustered by maze"
        } else {
            ""
        };
        let has_bands = self.curves().len() <= MAX_BANDS;
        let intervals = if has_bands {
            format!("Bands are 95 % confidence intervals{clustered}.")
        } else {
            INTERVALS_ELSEWHERE.into()
        };
        Figure {
            title: format!("Success against {}", arrangement.x.meaning()),
            caption: [self.caption.clone(), intervals],
            x: Axis::linear(&arrangement.x.axis_label()),
            y: Axis::percent("trials escaped").spanning(0.0, 1.0),
            panels: self.panels(&arrangement, |row| {
                if has_bands {
                    row.estimate()
                } else {
                    Estimate::exactly(row.rate)
                }
            }),
            landmark: None,
        }
    }

    pub fn cost(&self) -> Figure {
        let arrangement = self.arrange(Some(Setting::Dim));
        let label = arrangement.x.axis_label();
        Figure {
            title: format!("Thinking time against {}", arrangement.x.meaning()),
            caption: [
                self.caption.clone(),
                "Mean wall time inside each strategy, on the machine that ran the trials.".into(),
            ],
            x: match arrangement.x {
                Setting::Dim => Axis::sizes(&label),
                _ => Axis::linear(&label),
            },
            y: Axis::logarithmic("time per trial (µs)"),
            panels: self.panels(&arrangement, |row| {
                Estimate::exactly(row.think_us_per_trial.max(0.1))
            }),
            landmark: None,
        }
    }

    fn arrange(&self, preferred: Option<Setting>) -> Arrangement {
        let rows: Vec<_> = self.runs.iter().map(|(_, run)| &run.rows[..]).collect();
        Arrangement::of(&rows, preferred)
    }

    /// Of these names, the ones that get a colour and a place in the legend.
    fn named<'a>(&self, names: &[&'a str]) -> Vec<&'a str> {
        if names.len() <= MAX_NAMED {
            return names.into();
        }
        let escapes = |name| -> u64 {
            let rows = self.runs.iter().flat_map(|(_, run)| run.of(name));
            rows.map(|row| row.escaped).sum()
        };
        let is_built_in = |name: &str| BuiltIn::named(name).is_some();
        let others = names.iter().filter(|name| !is_built_in(name));
        let best = others.sorted_by_cached_key(|name| std::cmp::Reverse(escapes(name)));
        let best: Vec<_> = best.take(BEST_NAMED).collect();
        let named = names
            .iter()
            .filter(|name| is_built_in(name) || best.contains(name));
        named.copied().collect()
    }

    /// A curve with no points for each run and strategy, with the number of that run.
    ///
    /// A strategy keeps its colour and a run gets a kind of line, while there are enough of those.
    fn curves(&self) -> Vec<(usize, Series)> {
        let mut names: Vec<_> = self.runs.iter().flat_map(|(_, run)| run.names()).collect();
        names.sort_by(|one, other| Entrant::reading_order(one, other).then(one.cmp(other)));
        names.dedup();
        let named = self.named(&names);
        let styles = Style::for_all(named.iter().copied());
        let is_by_line = self.runs.len() <= Dash::ALL.len() && names.len() > 1;
        let mut curves = Vec::new();
        for name in names {
            let place = named.iter().position(|&other| other == name);
            for (number, (run_name, run)) in self.runs.iter().enumerate() {
                if run.of(name).next().is_none() {
                    continue;
                }
                let Some(place) = place else {
                    curves.push((number, Series::muted(name)));
                    continue;
                };
                let mut series = Series::styled(name, styles[place]);
                if self.runs.len() > 1 {
                    series.label = format!("{}, {run_name}", series.label);
                    if is_by_line {
                        series.dash = Dash::ALL[number];
                    } else {
                        series.style = Style::spare(curves.len());
                    }
                }
                curves.push((number, series));
            }
        }
        curves
    }

    fn panels(
        &self,
        arrangement: &Arrangement,
        value: impl Fn(&SummaryRow) -> Estimate,
    ) -> Vec<Panel> {
        let curves = self.curves();
        let rows = (self.runs.iter().enumerate())
            .flat_map(|(number, (_, run))| run.rows.iter().map(move |row| (number, row)));
        let panel = |(title, rows): (String, Vec<(usize, &SummaryRow)>)| {
            let series = curves.iter().map(|(run, curve)| {
                let own = rows
                    .iter()
                    .filter(|(number, row)| number == run && row.strategy == curve.name);
                Series {
                    points: own
                        .map(|(_, row)| (arrangement.x.value(row), value(row)))
                        .collect(),
                    ..curve.clone()
                }
            });
            Panel {
                title,
                series: series.collect(),
            }
        };
        let groups = arrangement.group(rows, |&(_, row)| row);
        groups.into_iter().map(panel).collect()
    }

    /// Success over two settings, if that is all that varies and panels would be too many.
    fn heat_map(&self) -> Option<HeatMap> {
        let Arrangement { x, panels } = self.arrange(None);
        let ([(_, run)], &[y]) = (&self.runs[..], &panels[..]) else {
            return None;
        };
        let y_values = y.values(&run.rows);
        if y_values.len() <= MAX_PANELS_OF_TWO {
            return None;
        }
        let panel = |name| HeatPanel {
            title: Entrant::label(name),
            cells: run
                .of(name)
                .map(|row| (x.value(row), y.value(row), row.rate))
                .collect(),
        };
        Some(HeatMap {
            title: format!("Success against {} and {}", x.meaning(), y.meaning()),
            caption: [self.caption.clone(), INTERVALS_ELSEWHERE.into()],
            x: (x.axis_label(), x.values(&run.rows)),
            y: (y.axis_label(), y_values),
            scale_label: "trials escaped".into(),
            panels: (self.named(&run.names().collect_vec()).into_iter())
                .map(panel)
                .collect(),
        })
    }
}
