//! PNG files, with a pixel or a square of pixels for each cell.

use std::{borrow::Cow, io::Cursor};

use itertools::Itertools;
use num_integer::gcd;
use png::{ColorType, Decoder, DecodingError, Transformations};

use super::{
    Legend,
    dialect::get_given_role,
    grid::{Grid, Position},
    legend::Role,
};
use crate::world::{ParseError, Size};

pub(super) const SIGNATURE: &[u8] = b"\x89PNG\r\n\x1a\n";
const LARGEST: Size = Size::new(8192, 8192);
/// A picture with fewer cells along its longer side shows no reliable scale.
const MIN_SCALED_SIDE: usize = 3;
/// With fewer runs of identical rows or columns, long ones are as likely to be obstacles as enlarged cells.
const MIN_RUN_COUNT: usize = 6;
/// With more colours and no legend, a picture was probably smoothed when it was resized.
const MAX_UNEXPLAINED_COLOURS: usize = 8;
const SCALE_RULE: &str =
    "Each cell must be one pixel, or a square of the same whole number of pixels";

/// The symbols are `black`, `white`, `transparent`, and other colours as in `#ff0000`.
pub(super) fn split(
    bytes: &[u8],
    legend: &Legend,
) -> Result<Result<Grid, ParseError>, DecodingError> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    let (width, height) = reader.info().size();
    if u64::from(width) * u64::from(height) > LARGEST.area() as u64 {
        let cause = format!("the picture is {width}×{height}; the limit is {LARGEST} pixels");
        return Ok(Err(Position::FIRST.error(cause)));
    }
    let length = reader
        .output_buffer_size()
        .ok_or(DecodingError::LimitsExceeded)?;
    let mut pixels = vec![0; length];
    let frame = reader.next_frame(&mut pixels)?;

    let mut grid = Grid::new();
    for (y, row) in (1..).zip(pixels.chunks(frame.line_size).take(frame.height as usize)) {
        let row = row.chunks(frame.color_type.samples());
        let names: Vec<_> = row.map(|pixel| name(pixel, frame.color_type)).collect();
        if let Err(error) =
            grid.push_row(names.iter().map(AsRef::as_ref), |x, _| Position(y, x + 1))
        {
            let cause = format!("{}. {SCALE_RULE}", error.cause);
            return Ok(Err(ParseError { cause, ..error }));
        }
    }
    if grid.symbols.iter().all(|symbol| symbol.text == "black") && legend.role("black").is_none() {
        return Ok(Err(
            Position::FIRST.error("the picture is black all over; floor must be white")
        ));
    }
    if grid.symbols.len() > MAX_UNEXPLAINED_COLOURS && *legend == Legend::default() {
        let cause = format!(
            "the picture has {} colours; is it blurred? {SCALE_RULE}",
            grid.symbols.len()
        );
        return Ok(Err(Position::FIRST.error(cause)));
    }
    Ok(convert_to_cells(grid, legend))
}

/// Crops a margin around a walled maze, and reduces an enlarged picture.
fn convert_to_cells(pixels: Grid, legend: &Legend) -> Result<Grid, ParseError> {
    let is_floor = |&symbol: &&str| {
        pixels.find(symbol).is_some()
            && get_given_role(legend, symbol).is_none_or(|role| role == Role::Floor)
    };
    let background = ["transparent", "white"].into_iter().find(is_floor);
    let is_enlarged =
        |run_lengths: &[Vec<usize>; 2]| run_lengths.iter().flatten().all(|&length| length > 1);
    // At one pixel for each cell, a wall with another number of gaps is as likely to be a room on open floor.
    let walled = (background.and_then(|background| pixels.crop_margin(background))).filter(
        |(cropped, enclosure)| enclosure.gap_count == 2 || is_enlarged(&measure_runs(cropped)),
    );
    let pixels = walled.map_or(pixels, |(cropped, _)| cropped);

    let (width, height) = (pixels.size.width as usize, pixels.size.height as usize);
    let has_blank_border = (background.and_then(|background| pixels.find_content(background)))
        .is_some_and(|[columns, rows]| {
            columns.start > 0 && rows.start > 0 && columns.end < width && rows.end < height
        });
    let run_lengths = measure_runs(&pixels);
    let run_count = run_lengths[0].len().min(run_lengths[1].len());
    let scale = run_lengths.iter().flatten().copied().fold(0, gcd);
    if !is_enlarged(&run_lengths) || has_blank_border && run_count < MIN_RUN_COUNT {
        Ok(pixels)
    } else if has_blank_border {
        let cause = "the picture is enlarged and has a blank border, which may be a margin or floor. \
                     Crop the margin, or save it with one pixel for each cell";
        Err(Position::FIRST.error(cause))
    } else if scale > 1 && width.max(height) / scale >= MIN_SCALED_SIDE {
        let cells = pixels.select((0..width).step_by(scale), (0..height).step_by(scale));
        Ok(cells.with_note(format!("{scale}×{scale} pixels make one cell.")))
    } else if run_count >= MIN_RUN_COUNT {
        Err(Position::FIRST.error(format!("the picture is enlarged unevenly. {SCALE_RULE}")))
    } else {
        Ok(pixels)
    }
}

/// The length of each run of identical columns, and of each run of identical rows.
fn measure_runs(pixels: &Grid) -> [Vec<usize>; 2] {
    let rows = (0..pixels.size.height as usize)
        .map(|y| pixels.get_row(y))
        .dedup_with_count()
        .collect_vec();
    let columns = (0..pixels.size.width as usize)
        .dedup_by_with_count(|&left, &right| rows.iter().all(|(_, row)| row[left] == row[right]));
    [
        columns.map(|(count, _)| count).collect(),
        rows.iter().map(|&(count, _)| count).collect(),
    ]
}

fn name(pixel: &[u8], kind: ColorType) -> Cow<'static, str> {
    let (colour, opacity) = match kind {
        ColorType::Grayscale => ([pixel[0]; 3], 255),
        ColorType::GrayscaleAlpha => ([pixel[0]; 3], pixel[1]),
        ColorType::Rgb | ColorType::Indexed => ([pixel[0], pixel[1], pixel[2]], 255),
        ColorType::Rgba => ([pixel[0], pixel[1], pixel[2]], pixel[3]),
    };
    match colour {
        _ if opacity < 128 => "transparent".into(),
        [0..48, 0..48, 0..48] => "black".into(),
        [208..=255, 208..=255, 208..=255] => "white".into(),
        [red, green, blue] => format!("#{red:02x}{green:02x}{blue:02x}").into(),
    }
}
