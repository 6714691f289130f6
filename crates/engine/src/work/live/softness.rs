//! Tells a soft picture, which loses nothing by being small, from a crisp one, which is worth a longer wait.

use crate::base::geometry::Size;

/// The errors in levels of 255 below which a picture counts as soft, and above which it no longer does. A soft picture
/// is drawn coarser, which raises its error, so the two are well apart.
const THRESHOLDS: [f64; 2] = [1.6, 3.2];
/// The number of rows and of columns that are sampled.
const SAMPLES: usize = 96;

/// Returns whether a picture would look the same with half as many values along each side. `value_spacing` is the
/// number of pixels from one value to the next, and `was_soft` is the answer for the frame before.
pub fn is_soft(pixels: &[u32], size: Size, value_spacing: f64, was_soft: bool) -> bool {
    let reach = value_spacing.round() as usize;
    if size.width.min(size.height) <= 2 * reach {
        return was_soft;
    }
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
    (sum_of_squares / (3 * SAMPLES * SAMPLES) as f64).sqrt() < THRESHOLDS[usize::from(was_soft)]
}
