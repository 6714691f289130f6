//! Turns heights in any unit into the levels of a gray picture.

use image::{DynamicImage, ImageBuffer, metadata::Orientation};
use serde::{Deserialize, Serialize};

use super::{Artwork, Image, Imported, joined};
use crate::base::{
    error::{Error, Result},
    geometry::{Size, bounds_of},
};

/// A grid of heights, as a file holds them.
pub struct Heights {
    pub size: Size,
    pub values: Vec<f32>,
    /// The value that the file names as its mark for a missing height.
    pub no_data: Option<f32>,
    /// The width of the land in meters, if the file gives it.
    pub width: Option<f64>,
    pub orientation: Orientation,
}

/// The numbers that an imported height map stands for.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct HeightScale {
    /// The heights of black and of white, in the file's own unit.
    pub range: [f64; 2],
    /// The width of the land in meters, if the file gives it.
    pub width: Option<f64>,
}

impl HeightScale {
    /// Returns whether the heights are too large to be a stack's values or fractions, and so must be meters.
    pub fn is_in_meters(&self) -> bool {
        self.width.is_some() || self.range.iter().any(|height| height.abs() > 8.0)
    }
}

impl Heights {
    pub fn new(size: Size, values: Vec<f32>) -> Self {
        Self { size, values, no_data: None, width: None, orientation: Orientation::NoTransforms }
    }

    /// Stores the heights as a picture in which the lowest is black and the highest white. Missing ones are black.
    pub fn stretched(self) -> Result<Imported> {
        // Many files use -9999, or the lowest number of their type, without naming it.
        let is_known =
            |height: f32| height.is_finite() && height > -32_000.0 && height != -9999.0 && Some(height) != self.no_data;
        let known = || self.values.iter().copied().filter(|&height| is_known(height));
        let missing_count = self.values.len() - known().count();
        if missing_count == self.values.len() {
            return Err(Error::invalid("every height in this file is marked as missing"));
        }
        let bounds = bounds_of(known());
        let [low, high] = bounds.map(f64::from);
        let per_unit = if high > low { 65_535.0 / (high - low) } else { 0.0 };
        let level =
            |&height: &f32| if is_known(height) { ((f64::from(height) - low) * per_unit).round() as u16 } else { 0 };
        let levels = self.values.iter().map(level).collect();
        let levels = ImageBuffer::from_vec(self.size.width as u32, self.size.height as u32, levels);
        let mut picture = DynamicImage::ImageLuma16(levels.expect("there is a height for each pixel"));
        picture.apply_orientation(self.orientation);
        let (image, size_note) = Image::take(picture)?;

        let range_note = if high > low {
            format!("its values from {} to {} now run from black to white", bounds[0], bounds[1])
        } else {
            format!("all its values are {}, so it is black", bounds[0])
        };
        let missing_note = (missing_count > 0).then(|| "missing ones are black".into());
        Ok(Imported {
            artwork: Artwork::Picture(image),
            scale: Some(HeightScale { range: [low, high], width: self.width }),
            note: joined([Some(range_note), missing_note, size_note]),
        })
    }
}

/// Returns a note if a gray picture uses little of its range, as one does whose levels are meters.
pub fn narrow_range_note(image: &Image) -> Option<String> {
    let [low, high] = image.gray_bounds().filter(|[low, high]| high > low && high - low < 0.5)?;
    Some(format!(
        "it spans only {:.0}% of the range from black to white, which Fit or the layer's curve \
         [[{low:.6}, -1], [{high:.6}, 1]] corrects",
        (50.0 * (high - low)).max(1.0)
    ))
}
