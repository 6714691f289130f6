//! The decoded pixels of a stored picture. Equal runs of them are held once, so a picture whose file is tiny because it
//! is blank or repeats itself takes little memory too.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::base::platform::wire;

/// The number of pixels in a run.
const RUN_LENGTH: usize = 64;

type Pixel = [u16; 4];

/// The RGBA pixels of a picture, cut into runs in reading order.
#[derive(Serialize, Deserialize)]
pub struct PixelRuns {
    /// The index in `pixels` at which each run of the picture starts.
    #[serde(with = "wire::block")]
    starts: Vec<u32>,
    /// The distinct runs, one after another.
    #[serde(with = "wire::block")]
    pixels: Vec<Pixel>,
}

impl PixelRuns {
    pub fn new(picture: &[Pixel]) -> Self {
        let mut known = HashMap::new();
        let mut pixels = Vec::new();
        let start_of = |run| {
            *known.entry(run).or_insert_with(|| {
                pixels.extend_from_slice(run);
                (pixels.len() - <[Pixel]>::len(run)) as u32
            })
        };
        let starts = picture.chunks(RUN_LENGTH).map(start_of).collect();
        pixels.shrink_to_fit();
        Self { starts, pixels }
    }

    /// Returns a pixel by its index in reading order.
    #[inline]
    pub fn get(&self, index: usize) -> Pixel {
        self.pixels[self.starts[index / RUN_LENGTH] as usize + index % RUN_LENGTH]
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.pixels)
    }
}
