//! Tells a soft picture, which loses nothing by being small, from a crisp one, which is worth a longer wait.

use crate::base::geometry::Size;

/// The errors in levels of 255 below which a picture counts as soft, and above which it no longer does. A soft picture
/// is drawn coarser, which raises its error, so the two are well apart.
const THRESHOLDS: [f64; 2] = [1.4, 2.4];
/// The number of rows and of columns that are sampled.
const SAMPLES: usize = 96;

/// The number of frames after a picture has proved crisp in which it does not count as soft again. Otherwise one that
/// lies between the thresholds would change its frame rate all the time.
const CRISP_FRAMES: u32 = 120;

/// Whether the recent frames were soft.
#[derive(Default)]
pub struct Softness {
    pub is_soft: bool,
    frames_to_wait: u32,
}

impl Softness {
    /// Judges a new frame. `value_spacing` is the number of pixels from one of its values to the next.
    pub fn update(&mut self, pixels: &[u32], size: Size, value_spacing: f64) {
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        let reach = value_spacing.round() as usize;
        if self.frames_to_wait > 0 || size.width.min(size.height) <= 2 * reach {
            return;
        }
        let is_soft = halving_error(pixels, size, reach) < THRESHOLDS[usize::from(self.is_soft)];
        if self.is_soft && !is_soft {
            self.frames_to_wait = CRISP_FRAMES;
        }
        self.is_soft = is_soft;
    }
}

/// Estimates the RMS error of a picture with half as many values along each side. It compares some pixels with the mean
/// of their two neighbors that are `reach` pixels away.
fn halving_error(pixels: &[u32], size: Size, reach: usize) -> f64 {
    let positions = |side: usize| (0..SAMPLES).map(move |sample| reach + sample * (side - 2 * reach) / SAMPLES);
    let mut sum_of_squares = 0.0;
    for (row_number, row) in positions(size.height).enumerate() {
        // The rows take turns at looking sideways and up and down.
        let offset = if row_number % 2 == 0 { reach } else { reach * size.width };
        for index in positions(size.width).map(|column| row * size.width + column) {
            let [before, own, after] = [index - offset, index, index + offset].map(|index| pixels[index].to_le_bytes());
            for channel in 0..3 {
                let interpolated = f64::midpoint(before[channel].into(), after[channel].into());
                sum_of_squares += (f64::from(own[channel]) - interpolated).powi(2);
            }
        }
    }
    (sum_of_squares / (3 * SAMPLES * SAMPLES) as f64).sqrt()
}
