//! A terrain's heights and colors, on a grid that is about as fine as the picture.

use std::sync::Arc;

use glam::{DVec2, Vec4, dvec2};
use rayon::prelude::*;

use crate::{
    base::{geometry::Size, progress::Abort},
    model::{
        land::{self, Heightmap, Nodes},
        source::Source,
        stack::SourcePlan,
    },
    plan::{Plan, Surface, TerrainColors, TextureColors, ValuesPlan},
    render::{
        Alpha,
        texture::TexturePainter,
        tiles::{Tile, Tiling, ValuesStage},
    },
};

/// The greatest number of cells along each side of a height field.
const MAX_CELLS: usize = 4096;
/// The number of cells across the coarser grid on which a fine height field computes its occlusion.
const MAX_OCCLUSION_CELLS: usize = 512;

/// Everything that a height field depends on, except its resolution. It does not depend on the camera or the sun.
#[derive(Clone, PartialEq)]
pub struct HeightFieldInputs {
    source: SourcePlan,
    values: ValuesPlan,
    ground: TextureColors,
    steepness: f64,
    tiles: bool,
}

/// A corner of the grid's cells.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The height, in widths of the land.
    height: f32,
    /// The red, green and blue of the ground, and then how much of the sky the node sees.
    color: [u8; 4],
}

/// A grid of heights and colors, with a pyramid of maximum heights that lets rays skip empty space.
pub struct HeightField {
    pub inputs: HeightFieldInputs,
    /// The numbers of columns and rows. They are powers of two, so that squares of cells repeat with the land.
    pub cells: [usize; 2],
    /// Whether the land repeats.
    pub tiles: bool,
    /// The size of the land along x and y, in widths of the land.
    pub extent: DVec2,
    /// The height of the lowest node.
    pub lowest: f32,
    /// The nodes, row by row. Each side has one more node than it has cells.
    nodes: Vec<Node>,
    /// The pyramid: the greatest height in each square of 2, 4, 8… cells a side.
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

    fn height_over_width(&self) -> f64 {
        let Surface::Plane { viewport, .. } = self.values.surface else { unreachable!("a terrain lies on a plane") };
        viewport.extent.y / viewport.extent.x
    }

    /// Chooses the numbers of columns and rows for a picture of this size.
    pub fn cells_for(&self, picture: Size) -> [usize; 2] {
        let columns = picture.width.next_power_of_two().clamp(256, MAX_CELLS);
        [
            columns,
            ((0.75 * columns as f64 * self.height_over_width()) as usize).next_power_of_two().clamp(16, MAX_CELLS),
        ]
    }
}

impl HeightField {
    /// Computes a height field. `source` must be built from the plan in `inputs`. The result is useless after an abort.
    pub fn new(inputs: HeightFieldInputs, source: Arc<dyn Source>, cells: [usize; 2], abort: Abort) -> Self {
        let size = Size::new(cells[0] + 1, cells[1] + 1);
        let stage = ValuesStage::new(source, inputs.values, size);
        let painter = TexturePainter::new(&inputs.ground);
        let mut nodes = vec![Node::default(); size.area()];
        Tiling { region: size.full_region(), has_border: true, cache: None }.for_each(&mut nodes, abort, |tile| {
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
        let extent = dvec2(1.0, inputs.height_over_width());
        let mut height_field = Self { tiles: inputs.tiles, inputs, cells, extent, lowest, nodes, peaks: Vec::new() };
        height_field.find_occlusion(abort);
        height_field.find_peaks();
        height_field
    }

    /// Computes how much of the sky each node sees. That is done on a coarser grid, and interpolated.
    fn find_occlusion(&mut self, abort: Abort) {
        let step = (self.cells[0] / MAX_OCCLUSION_CELLS).clamp(2, self.cells[1] / 2);
        let nodes = Nodes {
            cells: self.cells.map(|cells| cells / step),
            wraps: [self.tiles; 2],
            height_over_width: self.extent.y,
        };
        let stride = self.cells[0] + 1;
        let openness = land::occlusion(
            &Heightmap::from_fn(nodes, |column, row| self.nodes[(row * stride + column) * step].height),
            1.0,
            abort,
        );
        self.nodes.par_chunks_mut(stride).enumerate().for_each(|(row, nodes)| {
            let fraction_y = (row % step) as f32 / step as f32;
            let at = |column: usize| {
                let [above, below] = [0, 1].map(|next| openness.get(column as isize, (row / step) as isize + next));
                above + (below - above) * fraction_y
            };
            for (column, nodes) in nodes.chunks_mut(step).enumerate() {
                let [left, right] = [at(column), at(column + 1)];
                for (offset, node) in nodes.iter_mut().enumerate() {
                    node.color[3] = (127.5 * (1.0 + left + (right - left) * offset as f32 / step as f32)) as u8;
                }
            }
        });
    }

    /// Builds the pyramid. The finest level reads 3 by 3 nodes for each square, and the others read 2 by 2 squares.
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
                        .map(|quarter| finer[(top + quarter / 2) * 2 * columns + left + quarter % 2])
                        .fold(f32::MIN, f32::max),
                }
            };
            let peaks = (0..columns * rows).into_par_iter().with_min_len(4096).map(peak).collect();
            self.peaks.push(peaks);
        }
    }

    /// Returns the number of levels in the pyramid.
    pub fn levels(&self) -> usize {
        self.peaks.len()
    }

    /// Returns the height of the highest node.
    pub fn highest(&self) -> f64 {
        self.peaks[self.levels() - 1].iter().copied().fold(f32::MIN, f32::max).into()
    }

    /// Returns the greatest height in a square of `2^level` cells a side. Levels start at 1. Squares beyond the land
    /// wrap around.
    #[inline]
    pub fn peak(&self, level: usize, [column, row]: [i64; 2]) -> f32 {
        let [columns, rows] = self.cells.map(|cells| cells >> level);
        self.peaks[level - 1][(row as usize & (rows - 1)) * columns + (column as usize & (columns - 1))]
    }

    /// Returns the number of cells in one width of the land, along x and y.
    pub fn cells_per_width(&self) -> DVec2 {
        dvec2(self.cells[0] as f64, self.cells[1] as f64) / self.extent
    }

    /// Returns the four nodes around a position that is given in cells, and their bilinear weights.
    #[inline]
    fn corners_around(&self, position: DVec2) -> ([&Node; 4], Vec4) {
        let [(column, x), (row, y)] = [0, 1].map(|axis| {
            let cells = self.cells[axis];
            // Adding a multiple of the period makes the position positive, so that a cast rounds it down.
            let position = if self.tiles {
                position[axis] + (cells << 16) as f64
            } else {
                position[axis].clamp(0.0, cells as f64 - 1e-6)
            };
            let cell = position as i64;
            (cell as usize & (cells - 1), (position - cell as f64) as f32)
        });
        let first = row * (self.cells[0] + 1) + column;
        let nodes =
            [first, first + 1, first + self.cells[0] + 1, first + self.cells[0] + 2].map(|index| &self.nodes[index]);
        (nodes, Vec4::new((1.0 - x) * (1.0 - y), x * (1.0 - y), (1.0 - x) * y, x * y))
    }

    /// Interpolates the height at a position that is given in cells.
    #[inline]
    pub fn height(&self, position: DVec2) -> f64 {
        let (nodes, weights) = self.corners_around(position);
        // The sum is written out because `dot` adds in another order on ARM.
        let terms = Vec4::from(nodes.map(|node| node.height)) * weights;
        ((terms.x + terms.z) + (terms.y + terms.w)).into()
    }

    /// Interpolates the color and the visible share of the sky, each from 0 to 1, at a position that is given in cells.
    #[inline]
    pub fn color(&self, position: DVec2) -> Vec4 {
        let (nodes, weights) = self.corners_around(position);
        (0..4).map(|corner| Vec4::from(nodes[corner].color.map(f32::from)) * weights[corner]).sum::<Vec4>() / 255.0
    }
}
