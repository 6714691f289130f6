//! The decoded pixels of a stored picture. Equal runs of them are held once, so a picture whose file is tiny because it
//! is blank or repeats itself takes little memory too.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::base::platform::wire;

/// The number of pixels in a run.
const RUN_LENGTH: usize = 64;

/// The pixels of a picture, cut into runs in reading order.
#[derive(Serialize, Deserialize)]
pub struct PixelRuns {
    /// The number of levels in a pixel: 1 for an opaque gray, or 4 for RGBA.
    channels: usize,
    /// The pixel of `levels` at which each run of the picture starts.
    #[serde(with = "wire::block")]
    starts: Vec<u32>,
    /// The distinct runs, one after another.
    #[serde(with = "wire::block")]
    levels: Vec<u16>,
}

impl PixelRuns {
    pub fn new(picture: &[u16], channels: usize) -> Self {
        let mut known = HashMap::new();
        let mut levels = Vec::new();
        let start_of = |run| {
            *known.entry(run).or_insert_with(|| {
                let start = levels.len() / channels;
                levels.extend_from_slice(run);
                start as u32
            })
        };
        let starts = picture.chunks(RUN_LENGTH * channels).map(start_of).collect();
        levels.shrink_to_fit();
        Self { channels, starts, levels }
    }

    pub fn is_gray(&self) -> bool {
        self.channels == 1
    }

    /// Returns the RGBA of a pixel, by its index in reading order.
    #[inline]
    pub fn get(&self, index: usize) -> [u16; 4] {
        let pixel = self.starts[index / RUN_LENGTH] as usize + index % RUN_LENGTH;
        if self.is_gray() {
            let gray = self.levels[pixel];
            [gray, gray, gray, u16::MAX]
        } else {
            self.levels.as_chunks().0[pixel]
        }
    }

    /// Returns the lowest and the highest level of any channel.
    pub fn bounds(&self) -> [u16; 2] {
        self.levels.iter().fold([u16::MAX, 0], |[low, high], &level| [low.min(level), high.max(level)])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.levels)
    }
}
