//! NumPy's `.npy` files.

use std::io;

use npyz::{Deserialize, NpyFile, Order, TypeChar};

use super::grid::{Grid, Position};
use crate::world::ParseError;

pub(super) const SIGNATURE: &[u8] = b"\x93NUMPY";
/// A header has two opening brackets. Its parser takes exponential time on nested ones.
const MAX_HEADER_BRACKETS: usize = 8;

/// A cell for each element of a two-dimensional array of numbers, truth values or strings.
pub(super) fn split(bytes: &[u8]) -> io::Result<Result<Grid, ParseError>> {
    // The header follows the signature, a version and its own length, and is one line.
    let header = bytes
        .iter()
        .skip(SIGNATURE.len() + 4)
        .take_while(|&&byte| byte != b'\n');
    if header.filter(|byte| b"([{".contains(byte)).count() > MAX_HEADER_BRACKETS {
        return Err(io::Error::other("its elements are not plain values"));
    }
    let file = NpyFile::new(bytes)?;
    let &[height, width] = file.shape() else {
        let cause = format!("its shape is {:?}; a map has two dimensions", file.shape());
        return Err(io::Error::other(cause));
    };
    if height.max(1).saturating_mul(width.max(1)) > bytes.len() as u64 {
        return Err(io::Error::other(format!(
            "it is too short for {width}×{height} elements"
        )));
    }
    let dtype = file.dtype();
    let kind = match &dtype {
        npyz::DType::Plain(element) => Some((element.type_char(), element.size_field())),
        _ => None,
    };
    let read = match kind {
        Some((TypeChar::Bool, _)) => read_elements::<bool>,
        Some((TypeChar::Int, 1)) => read_elements::<i8>,
        Some((TypeChar::Int, 2)) => read_elements::<i16>,
        Some((TypeChar::Int, 4)) => read_elements::<i32>,
        Some((TypeChar::Int, 8)) => read_elements::<i64>,
        Some((TypeChar::Uint, 1)) => read_elements::<u8>,
        Some((TypeChar::Uint, 2)) => read_elements::<u16>,
        Some((TypeChar::Uint, 4)) => read_elements::<u32>,
        Some((TypeChar::Uint, 8)) => read_elements::<u64>,
        Some((TypeChar::Float, 4)) => read_elements::<f32>,
        Some((TypeChar::Float, 8)) => read_elements::<f64>,
        Some((TypeChar::ByteStr | TypeChar::UnicodeStr, ..=256)) => read_elements::<String>,
        _ => {
            let cause = format!(
                "its dtype is {}; convert it with `astype(int)`",
                dtype.descr()
            );
            return Err(io::Error::other(cause));
        }
    };
    read(file, width as usize, height as usize)
}

fn read_elements<T: Deserialize + ToString + PartialEq>(
    file: NpyFile<&[u8]>,
    width: usize,
    height: usize,
) -> io::Result<Result<Grid, ParseError>> {
    let [column_stride, row_stride] = match file.order() {
        Order::C => [1, width],
        Order::Fortran => [height, 1],
    };
    // Each distinct value is formatted once.
    let mut values: Vec<T> = Vec::new();
    let mut indices = Vec::with_capacity(width * height);
    for element in file.data::<T>().map_err(io::Error::other)? {
        let element = element?;
        let index = values
            .iter()
            .position(|value| *value == element)
            .unwrap_or(values.len());
        let index = u8::try_from(index)
            .map_err(|_| io::Error::other("it has over 256 different values"))?;
        if usize::from(index) == values.len() {
            values.push(element);
        }
        indices.push(index);
    }
    let texts: Vec<_> = values.iter().map(T::to_string).collect();

    let mut grid = Grid::new();
    let pushed = (0..height).try_for_each(|y| {
        let row =
            (0..width).map(|x| &*texts[usize::from(indices[y * row_stride + x * column_stride])]);
        grid.push_row(row, |x, _| Position(y + 1, x + 1))
    });
    Ok(pushed.map(|()| grid))
}
