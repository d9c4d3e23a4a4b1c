//! Moving AI scenario files: lists of queries on one map.

use std::path::Path;

use super::{Cell, LoadError, ParseError, Size, read_text, text::Line};

/// A request for a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Query {
    /// Where the path begins.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
}

/// The queries of a scenario file, in order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scenario(pub Vec<Query>);

impl Scenario {
    /// Reads a scenario that was made for a map of this `size`.
    pub fn load(path: &Path, size: Size) -> Result<Self, LoadError> {
        Self::parse(&read_text(path)?, size).map_err(|source| LoadError::Scenario {
            path: path.into(),
            source,
        })
    }

    /// As [`Self::load`], from text.
    pub fn parse(text: &str, size: Size) -> Result<Self, ParseError> {
        let mut lines = Line::all(text).peekable();
        if let Some(line) =
            lines.next_if(|line| line.text.trim_start().to_lowercase().starts_with("version"))
            && !matches!(line.text.split_whitespace().nth(1), Some("1" | "1.0"))
        {
            return Err(line.error(1, "only scenarios of version 1 can be read"));
        }
        let queries = lines
            .map(|line| query(line, size))
            .collect::<Result<Vec<_>, _>>()?;
        if queries.is_empty() {
            return Err(Line::FIRST.error(1, "the scenario has no queries"));
        }
        Ok(Self(queries))
    }
}

fn query(line: Line, size: Size) -> Result<Query, ParseError> {
    // Counted from the right, since the map's name may hold spaces.
    let fields: Vec<&str> = line.text.split_whitespace().collect();
    let [
        _bucket,
        _map,
        ..,
        width,
        height,
        from_x,
        from_y,
        to_x,
        to_y,
        _length,
    ] = fields[..]
    else {
        return Err(line.error(
            1,
            "a query has nine fields: bucket, map, width, height, x, y, x, y, length",
        ));
    };
    let number = |field: &str| {
        field.parse().map_err(|_| {
            line.error(
                line.column_of(field),
                format!("`{field}` is not a whole number"),
            )
        })
    };
    let stated = Size::new(number(width)?, number(height)?);
    if stated != size {
        let cause = format!("this query is for a map of {stated}, but the map is {size}");
        return Err(line.error(line.column_of(width), cause));
    }
    let cell = |x, y| match Cell::new(number(x)?, number(y)?) {
        cell if size.contains(cell) => Ok(cell),
        cell => Err(line.error(
            line.column_of(x),
            format!("{cell} is outside the {size} map"),
        )),
    };
    Ok(Query {
        from: cell(from_x, from_y)?,
        to: cell(to_x, to_y)?,
    })
}
