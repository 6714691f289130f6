//! A terrain's heights and colors, on a grid that is about as fine as the picture.

use std::sync::Arc;

use glam::{DVec2, Vec4, dvec2};
use rayon::prelude::*;

use crate::{
    geometry::Size,
    land::{self, Heightmap, Nodes},
    plan::{Plan, Surface, TerrainColors, TextureColors, ValuesPlan},
    progress::Abort,
    render::{
        Alpha,
        texture::TexturePainter,
        tiles::{Tile, Tiling, ValuesStage},
    },
    source::Source,
    stack::SourcePlan,
};

const MOST_CELLS: usize = 4096;
const MOST_CELLS_FOR_OCCLUSION: usize = 512;

/// All but its fineness. The camera and the sun are no part of it.
#[derive(Clone, PartialEq)]
pub struct HeightFieldInputs {
    source: SourcePlan,
    values: ValuesPlan,
    ground: TextureColors,
    steepness: f64,
    tiles: bool,
}

#[derive(Clone, Copy, Default)]
struct Node {
    height: f32,
    /// Red, green and blue, and how much of the sky it sees.
    color: [u8; 4],
}

pub struct HeightField {
    pub inputs: HeightFieldInputs,
    /// Powers of two, so that squares of cells repeat with the land.
    pub cells: [usize; 2],
    pub tiles: bool,
    /// Its width and height, in widths.
    pub extent: DVec2,
    pub lowest: f32,
    nodes: Vec<Node>,
    /// The highest node in each square of 2, 4, 8… cells a side.
    peaks: Vec<Vec<f32>>,
}

impl HeightFieldInputs {
    pub fn of(plan: &Plan, colors: &TerrainColors) -> Self {
        let values = ValuesPlan { on_edges: true, ..plan.values };
        Self {
            source: plan.source.clone(),
            values,
            ground: colors.ground.clone(),
            steepness: colors.settings.steepness(),
            tiles: colors.tiles,
        }
    }

    fn tallness(&self) -> f64 {
        let Surface::Plane { viewport, .. } = self.values.surface else { unreachable!("a terrain lies on a plane") };
        viewport.extent.y / viewport.extent.x
    }

    pub fn cells_for(&self, picture: Size) -> [usize; 2] {
        let across = picture.width.next_power_of_two().clamp(256, MOST_CELLS);
        [across, ((0.75 * across as f64 * self.tallness()) as usize).next_power_of_two().clamp(16, MOST_CELLS)]
    }
}

impl HeightField {
    /// `source` is that of the inputs. After an `abort` it is of no use.
    pub fn new(inputs: HeightFieldInputs, source: Arc<dyn Source>, cells: [usize; 2], abort: Abort) -> Self {
        let size = Size::new(cells[0] + 1, cells[1] + 1);
        let stage = ValuesStage::new(source, inputs.values, size);
        let painter = TexturePainter::new(&inputs.ground);
        let mut nodes = vec![Node::default(); size.area()];
        Tiling { region: size.whole(), has_border: true, kept: None }.for_each(&mut nodes, abort, |tile| {
            let Tile { region, out, stride, values, scratch } = tile;
            let mut colors = vec![0; region.size().area()];
            painter.paint(
                &stage,
                None,
                Alpha::Straight,
                Tile { region, out: &mut colors, stride: region.width, values, scratch },
            );
            for (row, colors) in colors.chunks(region.width).enumerate() {
                for (column, color) in colors.iter().enumerate() {
                    let height = values.heights.get([column, row]) * inputs.steepness as f32;
                    out[row * stride + column] = Node { height, color: color.to_le_bytes() };
                }
            }
        });
        let lowest = nodes.par_iter().map(|node| node.height).reduce(|| f32::MAX, f32::min);
        let extent = dvec2(1.0, inputs.tallness());
        let mut height_field = Self { tiles: inputs.tiles, inputs, cells, extent, lowest, nodes, peaks: Vec::new() };
        height_field.find_occlusion(abort);
        height_field.find_peaks();
        height_field
    }

    fn find_occlusion(&mut self, abort: Abort) {
        let step = (self.cells[0] / MOST_CELLS_FOR_OCCLUSION).clamp(2, self.cells[1] / 2);
        let nodes =
            Nodes { cells: self.cells.map(|cells| cells / step), wraps: [self.tiles; 2], tallness: self.extent.y };
        let stride = self.cells[0] + 1;
        let open = land::occlusion(
            &Heightmap::from_fn(nodes, |column, row| self.nodes[(row * stride + column) * step].height),
            1.0,
            abort,
        );
        self.nodes.par_chunks_mut(stride).enumerate().for_each(|(row, nodes)| {
            let down = (row % step) as f32 / step as f32;
            let at = |column: usize| {
                let [above, below] = [0, 1].map(|next| open.get(column as isize, (row / step) as isize + next));
                above + (below - above) * down
            };
            for (column, nodes) in nodes.chunks_mut(step).enumerate() {
                let [left, right] = [at(column), at(column + 1)];
                for (across, node) in nodes.iter_mut().enumerate() {
                    node.color[3] = (127.5 * (1.0 + left + (right - left) * across as f32 / step as f32)) as u8;
                }
            }
        });
    }

    fn find_peaks(&mut self) {
        let stride = self.cells[0] + 1;
        for level in 1..=self.cells[0].min(self.cells[1]).ilog2() {
            let [columns, rows] = self.cells.map(|cells| cells >> level);
            let peak = |square: usize| {
                let [left, top] = [2 * (square % columns), 2 * (square / columns)];
                match self.peaks.last() {
                    None => (0..9)
                        .map(|node| self.nodes[(top + node / 3) * stride + left + node % 3].height)
                        .fold(f32::MIN, f32::max),
                    Some(finer) => (0..4)
                        .map(|part| finer[(top + part / 2) * 2 * columns + left + part % 2])
                        .fold(f32::MIN, f32::max),
                }
            };
            let peaks = (0..columns * rows).into_par_iter().with_min_len(4096).map(peak).collect();
            self.peaks.push(peaks);
        }
    }

    pub fn levels(&self) -> usize {
        self.peaks.len()
    }

    pub fn highest(&self) -> f64 {
        self.peaks[self.levels() - 1].iter().copied().fold(f32::MIN, f32::max).into()
    }

    /// For a level from 1. Squares beyond the land wrap round.
    #[inline]
    pub fn peak(&self, level: usize, [column, row]: [i64; 2]) -> f32 {
        let [columns, rows] = self.cells.map(|cells| cells >> level);
        self.peaks[level - 1][(row as usize & (rows - 1)) * columns + (column as usize & (columns - 1))]
    }

    pub fn cells_per_width(&self) -> DVec2 {
        dvec2(self.cells[0] as f64, self.cells[1] as f64) / self.extent
    }

    /// The four nodes around a place that is given in cells, and their weights.
    #[inline]
    fn around(&self, place: DVec2) -> ([&Node; 4], Vec4) {
        let [(column, x), (row, y)] = [0, 1].map(|axis| {
            let cells = self.cells[axis];
            // A whole number of repeats makes it positive, so that a cast rounds it down.
            let place = if self.tiles {
                place[axis] + (cells << 16) as f64
            } else {
                place[axis].clamp(0.0, cells as f64 - 1e-6)
            };
            let whole = place as i64;
            (whole as usize & (cells - 1), (place - whole as f64) as f32)
        });
        let first = row * (self.cells[0] + 1) + column;
        let nodes =
            [first, first + 1, first + self.cells[0] + 1, first + self.cells[0] + 2].map(|index| &self.nodes[index]);
        (nodes, Vec4::new((1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y))
    }

    #[inline]
    pub fn height(&self, place: DVec2) -> f64 {
        let (nodes, weights) = self.around(place);
        // `dot` adds in another order on ARM.
        let parts = Vec4::from(nodes.map(|node| node.height)) * weights;
        ((parts.x + parts.z) + (parts.y + parts.w)).into()
    }

    /// From 0 to 1.
    #[inline]
    pub fn color(&self, place: DVec2) -> Vec4 {
        let (nodes, weights) = self.around(place);
        (0..4).map(|corner| Vec4::from(nodes[corner].color.map(f32::from)) * weights[corner]).sum::<Vec4>() / 255.0
    }
}
