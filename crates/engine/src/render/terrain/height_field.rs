//! A terrain's heights and colors, on a grid that is about as fine as the picture.

use std::sync::Arc;

use glam::{DVec2, Vec4, dvec2};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{HeightFieldInputs, lakes::Lakes};
use crate::{
    base::{geometry::Size, platform::wire, progress::Abort},
    model::{
        land::{self, Heightmap, Nodes},
        source::{Patch, Source},
        stack::LayerSet,
    },
    render::{
        Alpha,
        texture::TexturePainter,
        tiles::{Tile, Tiling, ValueCache, ValuesStage},
    },
};

/// The estimated nanoseconds of noise that a draft may spend on giving a finer height field new colors.
const MAX_RECOLORING_NANOS: f64 = 3e7;
/// The number of cells across the coarser grid on which a fine height field computes its occlusion.
const MAX_OCCLUSION_CELLS: usize = 512;

/// A corner of the grid's cells.
#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    /// The height, in widths of the land.
    pub height: f32,
    /// The red, green and blue of the ground, and then how much of the sky the node sees.
    pub color: [u8; 4],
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
    pub(super) nodes: Vec<Node>,
    /// The pyramid: the greatest height in each square of 2, 4, 8… cells a side. A level of `n` squares has them row by
    /// row from the index `n`, so that a square's index needs no table.
    pub(super) peaks: Vec<f32>,
    /// The raw values of each layer, if the renderer caches values. New colors then cost no noise.
    layers: Option<ValueCache>,
}

/// A copy of what has been baked into a [`HeightField`], for another worker.
#[derive(Serialize, Deserialize)]
pub struct HeightFieldGrids {
    cells: [usize; 2],
    lowest: f32,
    /// The bytes of each node's height and color.
    #[serde(with = "wire::block")]
    nodes: Vec<[[u8; 4]; 2]>,
    #[serde(with = "wire::block")]
    peaks: Vec<f32>,
}

impl HeightField {
    pub fn grids(&self) -> HeightFieldGrids {
        let nodes = self.nodes.iter().map(|node| [node.height.to_ne_bytes(), node.color]).collect();
        HeightFieldGrids { cells: self.cells, lowest: self.lowest, nodes, peaks: self.peaks.clone() }
    }

    /// Returns the height field that another worker has baked from `inputs`.
    pub fn from_grids(inputs: HeightFieldInputs, grids: &HeightFieldGrids) -> Self {
        let node = |&[height, color]: &[[u8; 4]; 2]| Node { height: f32::from_ne_bytes(height), color };
        Self {
            cells: grids.cells,
            tiles: inputs.shape.tiles,
            extent: dvec2(1.0, inputs.height_over_width()),
            lowest: grids.lowest,
            nodes: grids.nodes.iter().map(node).collect(),
            peaks: grids.peaks.clone(),
            layers: None,
            inputs,
        }
    }

    /// Computes a height field, and reuses what is still valid of an `old` one. `source` must be built from the plan in
    /// `inputs`. The result is useless after an abort.
    pub fn bake(
        old: Option<Self>,
        inputs: HeightFieldInputs,
        source: Arc<dyn Source>,
        cells: [usize; 2],
        caches_layers: bool,
        abort: Abort,
    ) -> Self {
        let size = Size::new(cells[0] + 1, cells[1] + 1);
        let tiles = inputs.shape.tiles;
        let extent = dvec2(1.0, inputs.height_over_width());
        let old = old.filter(|old| old.cells == cells);
        let has_heights = old.as_ref().is_some_and(|old| old.inputs.shape == inputs.shape);
        let mut field = if let Some(mut old) = old {
            let valid_layers = old.cached_layers(&inputs);
            let has_all_values = old.inputs.source == inputs.source && old.inputs.values == inputs.values;
            if let Some(layers) = &mut old.layers
                && !has_all_values
            {
                layers.forget_all_but(valid_layers);
            }
            Self { inputs, tiles, extent, ..old }
        } else {
            let nodes = vec![Node::default(); size.area()];
            let peaks = vec![0.0; cells[0] * cells[1] / 2];
            Self {
                inputs,
                cells,
                tiles,
                extent,
                lowest: 0.0,
                nodes,
                peaks,
                layers: caches_layers.then(ValueCache::default),
            }
        };
        field.paint_nodes(&ValuesStage::new(source, field.inputs.values, size), has_heights, abort);
        if !has_heights {
            field.lowest = field.nodes.par_iter().map(|node| node.height).reduce(|| f32::MAX, f32::min);
            field.find_occlusion(abort);
            field.find_peaks();
        }
        field
    }

    /// Returns the layers whose cached values are valid for `inputs`.
    fn cached_layers(&self, inputs: &HeightFieldInputs) -> LayerSet {
        let [old, new] = [self.inputs.values, inputs.values];
        if self.layers.is_none() || old.surface != new.surface {
            return LayerSet::default();
        }
        inputs.source.unchanged_since(&self.inputs.source, |noise| noise.moves() && old.seconds != new.seconds)
    }

    /// Returns whether this field has the heights of `inputs`, and can get their colors quickly enough for a draft.
    pub fn is_quick_to_recolor(&self, inputs: &HeightFieldInputs) -> bool {
        let nanos = inputs.source.cost(true, self.cached_layers(inputs)) * self.nodes.len() as f64;
        self.inputs.shape == inputs.shape && nanos <= MAX_RECOLORING_NANOS
    }

    /// Gives every node its color and, unless the field `has_heights` already, its height.
    fn paint_nodes(&mut self, stage: &ValuesStage, has_heights: bool, abort: Abort) {
        let painter = TexturePainter::new(&self.inputs.ground);
        let steepness = self.inputs.shape.steepness as f32;
        let lakes = self.inputs.lakes.and_then(|colors| Lakes::of(&self.inputs.source, colors, abort));
        let cells = dvec2(self.cells[0] as f64, self.cells[1] as f64);
        let is_cached = self.layers.is_some();
        let tiling = Tiling { region: stage.size.full_region(), has_border: true, cache: self.layers.as_mut() };
        tiling.for_each(&mut self.nodes, abort, |Tile { region, out, stride, values, scratch }| {
            let mut colors = vec![0; region.size().area()];
            let tile = Tile { region, out: &mut colors, stride: region.width, values, scratch };
            painter.paint(stage, None, Alpha::Straight, tile);
            for (row, colors) in colors.chunks(region.width).enumerate() {
                for (column, (node, color)) in out[row * stride..].iter_mut().zip(colors).enumerate() {
                    let [red, green, blue, _] = color.to_le_bytes();
                    let (mut value, mut color) = (values.heights.get([column, row]), [red, green, blue]);
                    if let Some(lakes) = &lakes {
                        let position = dvec2(region.left as f64 + column as f64, region.top as f64 + row as f64);
                        (value, color) = lakes.cover(position / cells, value, color);
                    }
                    node.color[..3].copy_from_slice(&color);
                    if !has_heights {
                        node.height = value * steepness;
                    }
                }
            }
            // Blending the layers again is quick, so the paints are not worth their memory. The heights of a lone noise
            // are its only values, and stay.
            if is_cached && !values.layers.is_empty() {
                values.heights = Patch::default();
                values.paints.clear();
            }
        });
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
        for level in 1..=self.levels() {
            let [columns, rows] = self.cells.map(|cells| cells >> level);
            let count = columns * rows;
            let (peaks, finer) = self.peaks[count..].split_at_mut(count);
            peaks.par_chunks_mut(columns).enumerate().with_min_len(16).for_each(|(row, peaks)| {
                for (column, peak) in peaks.iter_mut().enumerate() {
                    let [left, top] = [2 * column, 2 * row];
                    *peak = if level == 1 {
                        let nodes = (top..top + 3).flat_map(|row| &self.nodes[row * stride + left..][..3]);
                        nodes.map(|node| node.height).fold(f32::MIN, f32::max)
                    } else {
                        let quarters =
                            (top..top + 2).flat_map(|row| &finer[2 * count + row * 2 * columns + left..][..2]);
                        quarters.copied().fold(f32::MIN, f32::max)
                    };
                }
            });
        }
    }

    /// Returns the number of levels in the pyramid. They count from 1, and a level's squares have `2^level` cells a side.
    pub fn levels(&self) -> usize {
        self.cells[0].min(self.cells[1]).ilog2() as usize
    }

    /// Returns the height of the highest node.
    pub fn highest(&self) -> f64 {
        let count = (self.cells[0] * self.cells[1]) >> (2 * self.levels());
        self.peaks[count..2 * count].iter().copied().fold(f32::MIN, f32::max).into()
    }

    /// Returns the number of cells in one width of the land, along x and y.
    pub fn cells_per_width(&self) -> DVec2 {
        dvec2(self.cells[0] as f64, self.cells[1] as f64) / self.extent
    }

    /// Returns the cell that a position lies in along one axis, and how far into it. The position is given in cells.
    #[inline(always)]
    fn locate(&self, axis: usize, position: f64) -> (usize, f32) {
        let cells = self.cells[axis] as i32;
        // Adding a multiple of the period makes the position positive, so that a cast rounds it down.
        let position =
            if self.tiles { position + f64::from(cells << 16) } else { position.max(0.0).min(f64::from(cells) - 1e-6) };
        let cell = position as i32;
        ((cell & (cells - 1)) as usize, (position - f64::from(cell)) as f32)
    }

    /// Returns the four nodes around a position that is given in cells, and their bilinear weights.
    #[inline(always)]
    fn corners_around(&self, position: DVec2) -> ([&Node; 4], Vec4) {
        let (column, x) = self.locate(0, position.x);
        let (row, y) = self.locate(1, position.y);
        let stride = self.cells[0] + 1;
        let nodes = &self.nodes[row * stride + column..][..stride + 2];
        let weights = Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y);
        ([&nodes[0], &nodes[1], &nodes[stride], &nodes[stride + 1]], weights)
    }

    /// Interpolates the height at a position that is given in cells.
    #[inline(always)]
    pub fn height(&self, position: DVec2) -> f64 {
        let ([a, b, c, d], weights) = self.corners_around(position);
        // The sum is written out because `dot` adds in another order on ARM.
        let terms = Vec4::new(a.height, b.height, c.height, d.height) * weights;
        ((terms.x + terms.z) + (terms.y + terms.w)).into()
    }

    /// Interpolates the color and the visible share of the sky, each from 0 to 1, at a position that is given in cells.
    #[inline]
    pub fn color(&self, position: DVec2) -> Vec4 {
        let ([a, b, c, d], weights) = self.corners_around(position);
        let levels = |&Node { color: [r, g, b, sky], .. }: &Node| Vec4::new(r.into(), g.into(), b.into(), sky.into());
        (levels(a) * weights.x + levels(b) * weights.y + levels(c) * weights.z + levels(d) * weights.w) / 255.0
    }
}
