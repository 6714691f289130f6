//! Arranges a series as one picture. Only one row of its cells is in memory at a time.

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        error::{Error, Result},
        geometry::{Region, Size},
    },
    export::Series,
    scene::Scene,
    values::param::MAX_SERIES,
};

pub(super) const MAX_ROW_PIXELS: usize = 8192 * 8192;

/// A grid of cells, each with one picture of a series and perhaps a label.
#[derive(Debug, Clone)]
pub struct Sheet {
    pub series: Series,
    columns: usize,
    rows: usize,
    cell: Size,
    gap: usize,
    /// The height of a label in pixels, or 0 if there are no labels.
    label_height: usize,
    /// The fraction of the width at which two pictures meet, if they share one cell.
    wipe: Option<f64>,
    /// The factor by which the pictures are shrunk. It is below 1 only for a preview.
    scale: f64,
}

/// The other half of a comparison: the scene that goes on the left, and the labels of both.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pairing {
    pub left: Scene,
    pub labels: [String; 2],
    /// The fraction of the width at which the two pictures meet, or `None` to put them side by side.
    pub wipe: Option<f64>,
}

/// Where one picture goes in a row of the sheet.
pub struct Slot {
    pub number: u32,
    pub scene: Scene,
    /// The region that the full picture would cover.
    pub picture: Region,
    /// The region in which the picture may show: its cell, or its side of a wipe.
    pub shown: Region,
    pub label: Region,
}

impl Sheet {
    pub fn new(series: Series, scene: &Scene, [columns, rows]: [usize; 2]) -> Result<Self> {
        let count = series.count() as usize;
        if count > columns * rows {
            let [columns_needed, rows_needed] = series.grid();
            return Err(Error::invalid(format!(
                "a sheet of {columns}x{rows} has no room for {count} pictures; {columns_needed}x{rows_needed} has"
            )));
        }
        Self::unchecked(series, scene, [columns, rows]).checked()
    }

    /// Creates the sheet of a comparison. The left picture is fitted into the size of the right one.
    pub fn of_pair(right: &Scene, Pairing { left, labels, wipe }: &Pairing) -> Result<Self> {
        let mut left = Scene { export: right.export.clone(), ..left.clone() };
        let fitted = left.canvas.size().fitted_in(right.canvas.size());
        left.canvas.resize(fitted);
        let series = Series::Listed([left, right.clone()].into_iter().zip(labels.clone()).collect());
        Self { wipe: *wipe, ..Self::unchecked(series, right, [if wipe.is_some() { 1 } else { 2 }, 1]) }.checked()
    }

    fn unchecked(series: Series, scene: &Scene, [columns, rows]: [usize; 2]) -> Self {
        let cell = scene.canvas.size();
        // Labels grow more slowly than their cells.
        let label_height =
            if scene.export.labels { ((0.3 * (cell.width as f64).powf(0.75)) as usize).max(16) } else { 0 };
        Self { series, columns, rows, cell, gap: scene.export.gap, label_height, wipe: None, scale: 1.0 }
    }

    fn checked(self) -> Result<Self> {
        if self.columns * self.rows > MAX_SERIES {
            return Err(Error::invalid(format!("a sheet can have {MAX_SERIES} cells")));
        }
        if self.row_size().area() > MAX_ROW_PIXELS {
            return Err(Error::invalid(
                "one row of a sheet can have as many pixels as 8192 by 8192; use smaller cells, or fewer columns",
            ));
        }
        Ok(self)
    }

    pub fn grid(&self) -> [usize; 2] {
        [self.columns, self.rows]
    }

    /// Returns a copy that is shrunk to fit roughly in `max_size`.
    pub fn shrunk(&self, max_size: Size) -> Self {
        let scale = (max_size.as_vector() / self.size().as_vector()).min_element().min(1.0);
        let scaled = |pixels: usize| (pixels as f64 * scale).ceil() as usize;
        Self {
            cell: self.cell.scaled(scale),
            gap: scaled(self.gap),
            label_height: scaled(self.label_height),
            scale,
            ..self.clone()
        }
    }

    /// Returns the size of one row of cells, with its labels and the gap above it.
    fn row_size(&self) -> Size {
        Size::new(
            self.columns * (self.cell.width + self.gap) + self.gap,
            self.gap + self.cell.height + self.label_height,
        )
    }

    pub fn size(&self) -> Size {
        let row = self.row_size();
        Size::new(row.width, self.rows * row.height + self.gap)
    }

    /// Returns whether the space between the cells is white, as in a sheet for people. A sheet for a program leaves it
    /// clear.
    pub fn has_paper(&self, has_alpha: bool) -> bool {
        self.label_height > 0 || self.gap > 0 && !has_alpha
    }

    fn slot(&self, number: u32) -> Slot {
        let mut scene = self.series.scene(number);
        let size = scene.canvas.size().scaled(self.scale);
        scene.canvas.resize(size);
        let left = self.gap + number as usize % self.columns * (self.cell.width + self.gap);
        let cell = Region { left: left as isize, top: self.gap as isize, ..self.cell.full_region() };
        let picture =
            cell.columns((cell.width - size.width) / 2, size.width).rows((cell.height - size.height) / 2, size.height);
        let shown = match self.wipe.map(|wipe| (wipe * cell.width as f64).round() as usize) {
            Some(cut) if number == 0 => cell.columns(0, cut.saturating_sub(self.gap / 4)),
            Some(cut) => cell.columns((cut + self.gap / 4).min(cell.width), cell.width),
            None => cell,
        };
        let label = Region { top: cell.top + cell.height as isize, height: self.label_height, ..shown };
        Slot { number, scene, picture, shown, label }
    }

    /// Passes the sheet to `sink`, in bands of full rows. `draw` gets each slot, with the strip that the slot lies in.
    pub fn compose<T: Copy>(
        &self,
        blank: T,
        mut draw: impl FnMut(&Slot, &mut Strip<T>) -> Result<()>,
        mut sink: impl FnMut(&[T]) -> Result<()>,
    ) -> Result<()> {
        let size = self.row_size();
        let slots_per_row = if self.wipe.is_some() { 2 } else { self.columns as u32 };
        let mut strip = Strip { pixels: vec![blank; size.area()], width: size.width };
        for first in (0..self.rows as u32).map(|row| row * slots_per_row) {
            for number in first..(first + slots_per_row).min(self.series.count()) {
                draw(&self.slot(number), &mut strip)?;
            }
            strip.pixels.chunks(64 * size.width).try_for_each(&mut sink)?;
            strip.pixels.fill(blank);
        }
        sink(&strip.pixels[..self.gap * size.width])
    }
}

/// The pixels of one row of cells.
pub struct Strip<T> {
    pixels: Vec<T>,
    width: usize,
}

impl<T: Copy> Strip<T> {
    /// Copies `pixels` into the strip, clipped to the columns of `shown`. They are full rows of the region `from`,
    /// starting at its row `first`.
    pub fn paste(&mut self, pixels: &[T], from: Region, first: usize, shown: Region) {
        let left = from.left.max(shown.left) as usize;
        let right = (from.left as usize + from.width).min(shown.left as usize + shown.width);
        if left >= right {
            return;
        }
        let rows = self.pixels.chunks_mut(self.width).skip(from.top as usize + first);
        for (row, source) in rows.zip(pixels.chunks(from.width)) {
            row[left..right].copy_from_slice(&source[left - from.left as usize..][..right - left]);
        }
    }
}
