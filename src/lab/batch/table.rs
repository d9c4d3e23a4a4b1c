//! A summary for the terminal.

use std::fmt;

use itertools::Itertools;

use super::{Arrangement, Mazes, Setting, Standing, Summary, SummaryRow};
use crate::{
    lab::{
        plot::table,
        stats::{Comparison, Estimate},
    },
    strategy::Entrant,
};

/// With more strategies or longer names than this, each strategy gets a row and not a column.
const MAX_COLUMNS: usize = 5;
const MAX_HEADING: usize = 18;
/// The width to which rows of strategies are wrapped.
const WIDTH: usize = 100;

/// The results at one combination of settings.
struct Point<'a> {
    /// For each strategy.
    rows: &'a [SummaryRow],
    comparison: &'a Comparison,
}

impl Point<'_> {
    /// Whether the strategy at `place` in `order` really differs from the one before it there.
    fn mark(&self, order: &[usize], place: usize) -> char {
        let own = order[place];
        match place.checked_sub(1).map(|place| order[place]) {
            Some(before) if self.comparison.is_ahead(own, before) => '+',
            Some(before) if self.comparison.is_ahead(before, own) => '-',
            _ => ' ',
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}", self.caption())?;
        if matches!(self.sweep.mazes, Mazes::Generated(_)) {
            write!(
                f,
                "\nMazes discarded for having no path: {}.",
                self.discarded
            )?;
        }
        if self.rows.is_empty() {
            return Ok(());
        }
        let labels: Vec<_> = self.names().map(Entrant::label).collect();
        let longest = labels
            .iter()
            .map(|label| label.chars().count())
            .max()
            .unwrap_or(0);
        let is_few = labels.len() <= MAX_COLUMNS && longest <= MAX_HEADING;
        let (interval, neighbour) = if is_few {
            (" (with the 95 % interval)", "to the left")
        } else {
            ("", "above")
        };
        write!(f, "\nEscaped, in %{interval}.")?;
        if labels.len() > 1 {
            write!(
                f,
                " + or - marks a real difference from the strategy {neighbour}."
            )?;
        }
        if is_few {
            self.write_columns(f, labels)?;
        } else {
            self.write_rows(f, &labels, (WIDTH - longest - 2) / 8)?;
        }
        self.write_ranking(f)
    }
}

impl Summary {
    fn table_points(&self) -> impl Iterator<Item = Point<'_>> {
        self.by_point()
            .map(|(rows, comparison)| Point { rows, comparison })
    }

    /// A column for each strategy, and a row for each point.
    fn write_columns(&self, f: &mut fmt::Formatter, labels: Vec<String>) -> fmt::Result {
        let order = self.reading_order();
        let varies = |setting: &Setting| setting.values(&self.rows).len() > 1;
        let others = [Setting::Dim, Setting::P, Setting::Traps].into_iter();
        let settings: Vec<_> = others.filter(varies).chain([Setting::Q]).collect();
        let header = settings.iter().map(Setting::to_string);
        let header = header.chain(labels.into_iter().map(|label| label + " "));
        let rows = self.table_points().map(|point| {
            let values = settings
                .iter()
                .map(|setting| setting.value(&point.rows[0]).to_string());
            let rates = order.iter().enumerate().map(|(place, &column)| {
                let rate = with_interval(point.comparison.rates[column]);
                format!("{rate}{}", point.mark(&order, place))
            });
            values.chain(rates).collect_vec()
        });
        write!(f, "\n\n{}", table(header.collect_vec(), rows))
    }

    /// A row for each strategy, in blocks of at most so many points.
    fn write_rows(
        &self,
        f: &mut fmt::Formatter,
        labels: &[String],
        per_block: usize,
    ) -> fmt::Result {
        let order = self.reading_order();
        let arrangement = Arrangement::of(&[&self.rows], None);
        let x = arrangement.x;
        for (title, points) in arrangement.group(self.table_points(), |point| &point.rows[0]) {
            let blocks = points.len().div_ceil(per_block);
            for block in points.chunks(points.len().div_ceil(blocks)) {
                let values = block
                    .iter()
                    .map(|point| format!("{} ", x.value(&point.rows[0])));
                let header = [x.to_string()].into_iter().chain(values).collect_vec();
                let rows = order.iter().enumerate().map(|(place, &column)| {
                    let rates = block.iter().map(|point| {
                        let rate = 100.0 * point.rows[column].rate;
                        format!("{rate:.1}{}", point.mark(&order, place))
                    });
                    [labels[place].clone()]
                        .into_iter()
                        .chain(rates)
                        .collect_vec()
                });
                if !title.is_empty() {
                    write!(f, "\n\n {title}")?;
                }
                write!(f, "\n\n{}", table(header, rows))?;
            }
        }
        Ok(())
    }

    /// The strategies over all points, best first.
    pub(super) fn write_ranking(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let standings = self.standings();
        let rank_width = standings.len().to_string().len();
        let column = |heading: &'static str, cell: &dyn Fn(&Standing) -> String| {
            (heading, standings.iter().map(cell).collect_vec())
        };

        let mut columns = vec![
            column("over all trials", &|standing| {
                format!(
                    "{:>rank_width$} {}",
                    standing.rank,
                    Entrant::label(standing.name)
                )
            }),
            column("escaped", &|standing| with_interval(standing.rate)),
        ];
        if self.gap_closed("replan").is_some() && standings.len() > 2 {
            columns.push(column("gap closed", &|standing| {
                format!("{:.1} %", 100.0 * standing.gap_closed.unwrap_or_default())
            }));
        }
        columns.push(column("µs a move", &|standing| {
            format!("{:.2}", standing.think_us_per_move)
        }));
        if standings.iter().any(|standing| standing.errors > 0) {
            columns.push(column("errors", &|standing| standing.errors.to_string()));
        }
        if standings.len() > 1 {
            columns.push(column(
                "level with",
                &|standing| match &*standing.level_with {
                    "" => "none".into(),
                    ranks => ranks.into(),
                },
            ));
        }
        let header = columns.iter().map(|(heading, _)| heading).collect_vec();
        let rows = (0..standings.len())
            .map(|row| columns.iter().map(|(_, cells)| &cells[row]).collect_vec());
        write!(f, "\n\n{}", table(header, rows))?;
        if standings.len() > 1 {
            write!(
                f,
                "\n\nA difference is real when its paired 95 % interval leaves out zero. \
                 Otherwise the two are level."
            )?;
        }
        Ok(())
    }
}

fn with_interval(rate: Estimate) -> String {
    let [value, low, high] = [rate.value, rate.low, rate.high].map(|share| 100.0 * share);
    let interval = format!("({low:.1}-{high:.1})").replace("100.0", "100");
    format!("{value:.1} {interval:>11}")
}
