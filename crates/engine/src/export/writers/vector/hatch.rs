//! Fills what is wider than a plotter's pen with passes of that pen.

use glam::{DVec2, dvec2};

use super::route::{Path, TOLERANCE};
use crate::{
    base::{geometry::simplified, hash::unit},
    model::flow::{
        Guides, Inks,
        lines::{Ribbon, Station, outline},
    },
    values::color::Rgb,
};

/// The distance from one pass to the next, in pen widths. Passes overlap a little, because no pen is exact.
const PITCH: f64 = 0.85;
/// The length of a dash and its gap, in pen widths.
const DASH_PERIOD: f64 = 9.0;
/// The limit on the passes along one band.
const MAX_PASSES: usize = 500;
/// The limit on the rows of hatching on the sheet.
const MAX_ROWS: f64 = 100_000.0;

/// A pen, in canvas units.
pub struct Hatcher {
    pub width: f64,
    /// The width of the ribbons' outlines.
    pub outline: f64,
}

impl Hatcher {
    /// Returns the paths that draw a ribbon, with their colors, and subtracts their points from `points_left`. Returns
    /// `None` if that would take too many points or passes.
    pub fn ribbon(
        &self,
        ribbon: &Ribbon,
        inks: &Inks,
        guides: &Guides,
        points_left: &mut usize,
    ) -> Option<Vec<(Path, Rgb)>> {
        // Where a layer thins a line to less than the pen, it is dashed, so that it keeps its tone.
        let solid = self.width.min(ribbon.full_width());
        let phase = |along: f64| (along / (DASH_PERIOD * self.width) + unit(ribbon.key())).fract();
        let pieces = ribbon.pieces(inks, guides, |along| solid * (0.12 + 0.85 * phase(along)));
        let mut paths = Vec::new();
        // Charges for the points of these passes, and returns `None` if they are over a limit.
        let mut spend = |stations: &[Station], passes: usize| {
            *points_left = points_left.checked_sub(stations.len().saturating_mul(passes))?;
            (passes <= MAX_PASSES).then_some(())
        };
        // An outline would leave a narrow line none of its own color.
        let border =
            if ribbon.full_width() < 3.0 * self.width { 0.0 } else { self.outline.min(ribbon.full_width() / 2.0) };
        let rings = if border > 0.0 { self.passes(border - self.width) } else { 0 };
        spend(&[], rings)?;
        for span in ribbon.outlined_spans(&pieces) {
            for ring in 0..rings {
                let stations = ribbon.stations(span, self.width * (0.5 + PITCH * ring as f64));
                spend(&stations, 2)?;
                let mut path = outline(&stations);
                path.extend(path.first().copied());
                if !path.is_empty() {
                    paths.push((simplified(&path, TOLERANCE), inks.0[Inks::OUTLINE]));
                }
            }
        }
        for (span, color) in pieces {
            let stations = ribbon.stations(span, self.width * (0.5 + PITCH * rings as f64));
            let widest = 2.0 * stations.iter().map(|station| station.half_width).fold(0.0, f64::max);
            if stations.is_empty() || rings > 0 && widest == 0.0 {
                continue;
            }
            let passes = self.passes(widest);
            spend(&stations, passes)?;
            paths.push((back_and_forth(&stations, passes), color));
        }

        Some(paths)
    }

    /// Returns the number of passes in which the pen's center sweeps across `band_width`.
    fn passes(&self, band_width: f64) -> usize {
        ((band_width / (PITCH * self.width) - 0.25).ceil() as usize).saturating_add(1)
    }

    /// Returns horizontal passes that fill the rings by the nonzero winding rule, within the canvas. Returns `None` if
    /// there would be too many rows.
    pub fn shape(&self, rings: &[Path], canvas: DVec2) -> Option<Vec<Path>> {
        let pitch = PITCH * self.width;
        let count = Some(canvas.y / pitch).filter(|&count| count < MAX_ROWS)?;
        // Each row collects the x at which an edge crosses it, and the direction of that edge.
        let mut rows = vec![Vec::new(); count as usize + 1];
        for ring in rings {
            for (from, to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let [first, last] = [from.y.min(to.y), from.y.max(to.y)].map(|y| (y / pitch).ceil() as usize);
                for (row, crossings) in rows.iter_mut().enumerate().take(last).skip(first) {
                    let x = from.x + (row as f64 * pitch - from.y) / (to.y - from.y) * (to.x - from.x);
                    crossings.push((x.clamp(0.0, canvas.x), if from.y < to.y { 1 } else { -1 }));
                }
            }
        }
        let mut paths = Vec::new();
        for (row, crossings) in rows.iter_mut().enumerate() {
            crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
            let mut winding = 0;
            let mut start = 0.0;
            for &(x, turn) in &*crossings {
                if winding == 0 {
                    start = x;
                }
                winding += turn;
                if winding == 0 && x - start > self.width {
                    paths.push(
                        [start + self.width / 2.0, x - self.width / 2.0].map(|x| dvec2(x, row as f64 * pitch)).into(),
                    );
                }
            }
        }
        Some(paths)
    }
}

/// Returns one path that runs back and forth along a band, moving from one edge to the other without lifting the pen.
fn back_and_forth(stations: &[Station], passes: usize) -> Path {
    let mut path = Path::new();
    for pass in 0..passes {
        let across = if passes == 1 { 0.0 } else { 2.0 * pass as f64 / (passes - 1) as f64 - 1.0 };
        let mut points: Path = stations.iter().map(|station| station.across(across)).collect();
        if pass % 2 == 1 {
            points.reverse();
        }
        path.extend(simplified(&points, TOLERANCE));
    }
    path
}
