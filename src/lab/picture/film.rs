//! A race as a GIF.

use std::cmp::Reverse;

use anyhow::Result;
use gif::{Encoder, Frame, Repeat};
use itertools::Itertools;
use rayon::prelude::*;
use resvg::tiny_skia::Pixmap;
use rustc_hash::FxHashMap;

use super::Sheet;
use crate::{
    lab::{self, Control, Error, plot::rasterise},
    world::Tick,
};

/// A longer race skips ticks.
const MAX_FRAMES: usize = 300;
/// So many frames are in memory at once.
const FRAMES_AT_ONCE: usize = 32;
/// In hundredths of a second.
const DELAY: u16 = 10;
const FIRST_DELAY: u16 = 80;
const LAST_DELAY: u16 = 300;
/// The index of a pixel that stays as it was. The lower ones are colours.
const UNCHANGED: u8 = 255;

type Colour = [u8; 3];

/// The ticks from 0 to `last`, over and over.
pub(super) fn encode(sheet: &Sheet, last: Tick, control: &Control) -> lab::Result<Vec<u8>> {
    let stride = (last as usize).div_ceil(MAX_FRAMES).max(1);
    let ticks: Vec<_> = (0..last).step_by(stride).chain([last]).collect();
    control.progress.begin("frames", 0, ticks.len() as u64);
    let film = Film::new(sheet, last).map_err(Error::internal)?;

    let [width, height] = sheet.size.map(|side| side as u16);
    let mut table = film.palette.concat();
    table.resize(3 * 256, 0);
    let mut encoder = Encoder::new(Vec::new(), width, height, &table).map_err(Error::internal)?;
    encoder
        .set_repeat(Repeat::Infinite)
        .map_err(Error::internal)?;
    let mut images = vec![vec![UNCHANGED; usize::from(width) * usize::from(height)]];
    for ticks in ticks.chunks(FRAMES_AT_ONCE) {
        control.check()?;
        let drawn: Result<Vec<_>> = ticks.par_iter().map(|&tick| film.image(tick)).collect();
        images.drain(..images.len() - 1);
        images.extend(drawn.map_err(Error::internal)?);
        let frames: Vec<_> = (images.par_windows(2))
            .map(|pair| difference(&pair[0], &pair[1], width))
            .collect();
        for (mut frame, &tick) in frames.into_iter().zip(ticks) {
            frame.delay = match tick {
                _ if tick == last => LAST_DELAY,
                0 => FIRST_DELAY,
                _ => DELAY,
            };
            (encoder.write_lzw_pre_encoded_frame(&frame)).map_err(Error::internal)?;
        }
        control.progress.add(ticks.len() as u64);
    }
    encoder.into_inner().map_err(Error::internal)
}

struct Film<'a> {
    sheet: &'a Sheet<'a>,
    backdrop: Pixmap,
    palette: Vec<Colour>,
}

impl<'a> Film<'a> {
    /// The palette is the commonest colours of the last picture, which has every kind of mark. So flat colours stay exact.
    fn new(sheet: &'a Sheet, last: Tick) -> Result<Self> {
        let backdrop = rasterise(&sheet.backdrop(), None)?;
        let picture = rasterise(&sheet.overlay(last), Some(backdrop.clone()))?;
        let mut counts = FxHashMap::<Colour, usize>::default();
        for (length, colour) in colours(&picture).dedup_with_count() {
            *counts.entry(colour).or_default() += length;
        }
        let by_count = counts
            .into_iter()
            .sorted_by_key(|&(colour, count)| (Reverse(count), colour));
        let palette = by_count.map(|(colour, _)| colour).take(UNCHANGED.into());
        Ok(Self {
            sheet,
            backdrop,
            palette: palette.collect(),
        })
    }

    /// The index of each pixel's colour at `tick`.
    fn image(&self, tick: Tick) -> Result<Vec<u8>> {
        let picture = rasterise(&self.sheet.overlay(tick), Some(self.backdrop.clone()))?;
        let mut known = FxHashMap::default();
        let mut indices = Vec::with_capacity(picture.pixels().len());
        for (length, colour) in colours(&picture).dedup_with_count() {
            let index = *known.entry(colour).or_insert_with(|| self.nearest(colour));
            indices.extend(std::iter::repeat_n(index, length));
        }
        Ok(indices)
    }

    fn nearest(&self, colour: Colour) -> u8 {
        let distance = |other: &Colour| -> u32 {
            let gaps = colour
                .iter()
                .zip(other)
                .map(|(own, other)| own.abs_diff(*other));
            gaps.map(|gap| u32::from(gap).pow(2)).sum()
        };
        self.palette
            .iter()
            .position_min_by_key(distance)
            .unwrap_or(0) as u8
    }
}

pub(super) fn colours(picture: &Pixmap) -> impl Iterator<Item = Colour> {
    let pixels = picture.pixels().iter();
    pixels.map(|pixel| [pixel.red(), pixel.green(), pixel.blue()])
}

/// A compressed frame that turns the image `before` into `after`.
fn difference(before: &[u8], after: &[u8], width: u16) -> Frame<'static> {
    let rows = || before.chunks(width.into()).zip(after.chunks(width.into()));
    let changed = rows().positions(|(before, after)| before != after);
    let (top, bottom) = changed.minmax().into_option().unwrap_or_default();
    let band = top * usize::from(width)..(bottom + 1) * usize::from(width);
    let pixels = before[band.clone()].iter().zip(&after[band]);
    let pixels: Vec<_> = pixels
        .map(|(&before, &after)| if before == after { UNCHANGED } else { after })
        .collect();
    let height = (bottom + 1 - top) as u16;
    let mut frame = Frame::from_indexed_pixels(width, height, pixels, Some(UNCHANGED));
    frame.top = top as u16;
    frame.make_lzw_pre_encoded();
    frame
}
