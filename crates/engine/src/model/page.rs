//! The `[canvas]` table: the pixels of the page, the shape of the drawing, and how the one lies on the other.
//!
//! The **drawing** is the picture that a scene plans. The **page** is the rectangle of pixels that an export writes.
//! They are the same unless `canvas.aspect` gives the drawing a shape of its own.

use std::convert::Infallible;

use glam::{DVec2, dvec2};

use crate::{
    base::geometry::{Region, Size},
    values::param::{Range, Rule, choice, range, table},
};

/// The longest side of a canvas, in pixels.
pub const MAX_SIDE: usize = 65_536;
const SIDE: Range = range(1.0, MAX_SIDE as f64).slider(64.0, 8192.0).logarithmic();
/// The fraction by which two shapes may differ and still count as the same. Nobody sees so slight a stretch.
const SHAPE_TOLERANCE: f64 = 0.002;

choice! {
    /// The way in which a drawing lies on a page of another shape.
    Fit {
        Inside = "inside", "Fit";
        Cover = "cover", "Fill";
    }
}

impl Fit {
    /// Chooses how a picture lies on a screen that it has to itself. It covers the screen unless more than a fifth of
    /// it would be lost. Both shapes are given as height over width.
    pub fn on_screen(picture: f64, screen: f64) -> Self {
        if picture.min(screen) / picture.max(screen) >= 0.8 { Self::Cover } else { Self::Inside }
    }
}

table! {
    /// The size of an export. The window draws the same picture at the screen's resolution.
    CanvasSettings {
        "width" => width: usize = 1280, Rule::Integer(SIDE),
            "Width", "The width of an export, in pixels.";
        "height" => height: usize = 720, Rule::Integer(SIDE),
            "Height", "The height of an export, in pixels.";
        "samples" => samples: usize = 1, Rule::Integer(range(1.0, 8.0)),
            "Samples", "Each pixel is the mean of this many samples squared, \
                which smooths edges and calms fine detail.";
        "aspect" => aspect: f64 = 0.0, Rule::Real(range(0.0, MAX_SIDE as f64).slider(0.25, 4.0)),
            "Aspect", "The drawing's width over its height, which stays when the pixels change. \
                0 takes it from the pixels.";
        "fit" => fit: Fit = Fit::Inside, Rule::Choice(Fit::CHOICES),
            "Fit", "Where the pixels have another shape, the drawing lies inside them on its paper, \
                or is cropped to cover them.";
    }
    keys canvas_keys: Key in "canvas.";
}

impl CanvasSettings {
    /// Returns the size of the page.
    pub fn size(&self) -> Size {
        Size::new(self.width, self.height)
    }

    /// Returns the drawing's height over its width.
    pub fn height_over_width(&self) -> f64 {
        if self.aspect == 0.0 {
            self.size().height_over_width()
        } else {
            inverse_of_ratio(self.aspect.max(1.0 / MAX_SIDE as f64))
        }
    }

    /// Returns whether a page of `size` has the drawing's shape, apart from the rounding of its sides to pixels.
    pub fn has_shape_of(&self, size: Size) -> bool {
        let shape = self.height_over_width();
        let DVec2 { x: width, y: height } = size.as_vector();
        let is_within_rounding = ((height - 0.5) / (width + 0.5)..=(height + 0.5) / (width - 0.5)).contains(&shape);
        is_within_rounding || self.is_near_shape_of(size)
    }

    /// Returns whether the shape of `size` is within 0.2% of the drawing's.
    pub fn is_near_shape_of(&self, size: Size) -> bool {
        (size.height_over_width() / self.height_over_width() - 1.0).abs() <= SHAPE_TOLERANCE
    }

    /// Returns whether the drawing and the page have the same edges.
    pub fn fills_page(&self) -> bool {
        self.has_shape_of(self.size())
    }

    /// Returns the width and the height of the drawing, as multiples of the page's. The two share their center.
    pub fn drawing_over_page(&self) -> DVec2 {
        if self.fills_page() {
            return DVec2::ONE;
        }
        let at_page_width = dvec2(1.0, self.height_over_width() / self.size().height_over_width());
        match self.fit {
            Fit::Inside => at_page_width / at_page_width.max_element(),
            Fit::Cover => at_page_width / at_page_width.min_element(),
        }
    }

    /// Returns the size of the entire drawing, in the page's pixels.
    pub fn drawing_size(&self) -> Size {
        let sides = (self.size().as_vector() * self.drawing_over_page()).round().max(DVec2::ONE);
        Size::new(sides.x as usize, sides.y as usize)
    }

    /// Gives the page another size, and keeps the drawing.
    pub fn resize(&mut self, size: Size) {
        if self.aspect == 0.0 && size.height_over_width() != self.height_over_width() {
            self.aspect = self.width as f64 / self.height as f64;
        }
        self.width = size.width;
        self.height = size.height;
    }

    /// Gives the page another size, and lays the drawing out again for that shape.
    pub fn reshape(&mut self, size: Size) {
        *self = Self { width: size.width, height: size.height, samples: self.samples, ..Self::default() };
    }

    /// Returns how the drawing lies on a region of the page.
    pub fn crop(&self, part_of_page: Region) -> Crop {
        let drawing = self.drawing_size();
        // Returns the first pixel of the drawing that shows along one axis, how many show, and the paper before them.
        let along = |start: isize, length: usize, page_side: usize, drawing_side: usize| {
            let start = start + (drawing_side as isize - page_side as isize) / 2;
            let [first, end] = [start, start + length as isize].map(|edge| edge.clamp(0, drawing_side as isize));
            (first, (end - first) as usize, (first - start).clamp(0, length as isize) as usize)
        };
        let (left, width, paper_left) = along(part_of_page.left, part_of_page.width, self.width, drawing.width);
        let (top, height, paper_above) = along(part_of_page.top, part_of_page.height, self.height, drawing.height);
        let shown = (width > 0 && height > 0).then_some(Region { left, top, width, height });
        Crop { drawing, shown, page: part_of_page.size(), paper_left, paper_above }
    }

    /// Returns all the pixels of the page. `draw` gives those of a region of the drawing, at the drawing's size.
    pub fn page_pixels<T: Copy>(&self, paper: T, draw: impl FnOnce(Size, Region) -> Vec<T>) -> Vec<T> {
        let crop = self.crop(self.size().full_region());
        let drawn = crop.shown.map(|region| draw(crop.drawing, region)).unwrap_or_default();
        if drawn.len() == crop.page.area() {
            return drawn;
        }
        let mut pixels = Vec::with_capacity(crop.page.area());
        let mut sink = |rows: &[T]| -> Result<(), Infallible> {
            pixels.extend_from_slice(rows);
            Ok(())
        };
        let Ok(()) = crop.write_paper_above(paper, &mut sink);
        let Ok(()) = crop.write_rows(&drawn, paper, &mut sink);
        let Ok(()) = crop.write_paper_below(paper, &mut sink);
        pixels
    }
}

/// Returns `1 / ratio`. If `ratio` is some canvas's width over its height, the result is that height over that width
/// to the last bit. One bit can move the strokes of a drawing.
fn inverse_of_ratio(ratio: f64) -> f64 {
    // The convergents of a continued fraction include the simplest fraction that rounds to `ratio`.
    let mut previous = dvec2(1.0, 0.0);
    let mut current = dvec2(ratio.floor(), 1.0);
    let mut rest = ratio.fract();
    while current.max_element() <= MAX_SIDE as f64 {
        if current.x / current.y == ratio {
            return current.y / current.x;
        }
        let next = rest.recip().floor() * current + previous;
        rest = rest.recip().fract();
        previous = current;
        current = next;
    }
    ratio.recip()
}

/// The part of a drawing that shows on a page or on a tile of one, and the paper around it.
#[derive(Debug, Clone, Copy)]
pub struct Crop {
    /// The size of the entire drawing.
    pub drawing: Size,
    /// The region of the drawing that shows, or `None` if there is only paper.
    pub shown: Option<Region>,
    page: Size,
    paper_left: usize,
    paper_above: usize,
}

impl Crop {
    /// Passes the rows of paper above the drawing to `sink`.
    pub fn write_paper_above<T: Copy, E>(&self, paper: T, sink: impl FnMut(&[T]) -> Result<(), E>) -> Result<(), E> {
        self.write_paper(self.paper_above, paper, sink)
    }

    /// Passes full rows of the shown region to `sink`, with paper at both ends of each.
    pub fn write_rows<T: Copy, E>(
        &self,
        rows: &[T],
        paper: T,
        mut sink: impl FnMut(&[T]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(shown) = self.shown.filter(|shown| shown.width < self.page.width) else { return sink(rows) };
        let mut padded = vec![paper; rows.len() / shown.width * self.page.width];
        for (padded_row, row) in padded.chunks_mut(self.page.width).zip(rows.chunks(shown.width)) {
            padded_row[self.paper_left..][..shown.width].copy_from_slice(row);
        }
        sink(&padded)
    }

    /// Passes the rows of paper below the drawing to `sink`.
    pub fn write_paper_below<T: Copy, E>(&self, paper: T, sink: impl FnMut(&[T]) -> Result<(), E>) -> Result<(), E> {
        let rows = self.page.height - self.paper_above - self.shown.map_or(0, |shown| shown.height);
        self.write_paper(rows, paper, sink)
    }

    fn write_paper<T: Copy, E>(
        &self,
        rows: usize,
        paper: T,
        mut sink: impl FnMut(&[T]) -> Result<(), E>,
    ) -> Result<(), E> {
        const BAND_ROWS: usize = 64;
        (0..rows)
            .step_by(BAND_ROWS)
            .try_for_each(|top| sink(&vec![paper; (rows - top).min(BAND_ROWS) * self.page.width]))
    }
}
