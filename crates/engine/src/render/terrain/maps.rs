//! A height field in the form that a graphics card takes, and a view of it.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::HeightField;
use crate::{
    base::{
        geometry::Size,
        platform::{IS_PAGE, wire},
    },
    model::land::{Camera, Ground, TerrainSettings},
    plan::{ColorPlan, Plan},
};

/// The greatest side of a map. WebGL2 promises no more than 2048. In a page, every map is copied from the worker, and
/// both ends hold the last few.
const MAX_SIDE: usize = if IS_PAGE { 1024 } else { 2048 };

/// A terrain's heights and colors as two textures, with one texel for the top left node of each cell.
#[derive(Debug, Serialize, Deserialize)]
pub struct TerrainMaps {
    /// The numbers of columns and rows, which are powers of two.
    pub size: Size,
    /// Whether the land repeats.
    pub tiles: bool,
    /// The size of the land along x and y, in widths of the land.
    pub extent: DVec2,
    /// The heights, from 0 at the lowest point to 65535 at the highest. WebGL2 promises little for textures of floats.
    #[serde(with = "wire::block")]
    pub heights: Vec<u16>,
    /// The red, green and blue of the ground, and then how much of the sky it sees.
    #[serde(with = "wire::block")]
    pub colors: Vec<[u8; 4]>,
    /// The noise's values at the lowest and at the highest point.
    value_range: [f64; 2],
    /// The velocity at which the land slides, in widths of the land per second.
    slide: DVec2,
    /// The time at which the land is where the maps have it.
    seconds: f64,
}

impl TerrainMaps {
    pub fn of(field: &HeightField) -> Self {
        let [columns, rows] = field.cells.map(|cells| cells.min(MAX_SIDE));
        let [lowest, highest] = [field.lowest, field.highest() as f32];
        let levels_per_height = f32::from(u16::MAX) / (highest - lowest).max(1e-12);
        let mut heights = vec![0; columns * rows];
        let mut colors = vec![[0; 4]; columns * rows];
        let texel_rows = heights.par_chunks_mut(columns).zip(colors.par_chunks_mut(columns));
        texel_rows.enumerate().for_each(|(row, (heights, colors))| {
            let nodes = &field.nodes[row * (field.cells[1] / rows) * (field.cells[0] + 1)..];
            for ((height, color), node) in
                heights.iter_mut().zip(colors).zip(nodes.iter().step_by(field.cells[0] / columns))
            {
                *height = ((node.height - lowest) * levels_per_height + 0.5) as u16;
                *color = node.color;
            }
        });
        Self {
            size: Size::new(columns, rows),
            tiles: field.tiles,
            extent: field.extent,
            heights,
            colors,
            value_range: [lowest, highest].map(|height| f64::from(height) / field.inputs.shape.steepness),
            slide: field.inputs.slide().unwrap_or_default(),
            seconds: field.inputs.values.seconds,
        }
    }

    /// Returns the size of a texel along x and y, in widths of the land.
    pub fn texel_size(&self) -> DVec2 {
        self.extent / self.size.as_vector()
    }

    /// Interpolates the heights at a position, from 0 at the lowest point to 1 at the highest.
    fn relative_height(&self, position: DVec2) -> f64 {
        let position = position / self.texel_size();
        let first = position.floor();
        let fraction = position - first;
        let texel = |step: DVec2| {
            let sides = self.size.as_vector();
            let texel = if self.tiles { (first + step).rem_euclid(sides) } else { (first + step).min(sides - 1.0) };
            f64::from(self.heights[texel.y as usize * self.size.width + texel.x as usize]) / f64::from(u16::MAX)
        };
        let along_row = |step: DVec2| texel(step) * (1.0 - fraction.x) + texel(step + DVec2::X) * fraction.x;
        along_row(DVec2::ZERO) * (1.0 - fraction.y) + along_row(DVec2::Y) * fraction.y
    }
}

/// A picture of a terrain's maps. The maps may come from an earlier scene than the camera and the light do.
#[derive(Debug, Clone)]
pub struct TerrainView {
    pub maps: Arc<TerrainMaps>,
    pub settings: TerrainSettings,
    /// The size that the picture has on the screen, in pixels.
    pub size: Size,
    /// The distance by which the land has slid since the maps were baked, in widths of the land.
    shift: DVec2,
}

impl PartialEq for TerrainView {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.maps, &other.maps)
            && self.settings == other.settings
            && self.size == other.size
            && self.shift == other.shift
    }
}

impl TerrainView {
    /// Returns the view of `maps` that has the camera, the light and the time of `plan`, if that is a terrain.
    pub fn new(maps: Arc<TerrainMaps>, plan: &Plan, size: Size) -> Option<Self> {
        let ColorPlan::Terrain(colors) = &plan.color else { return None };
        let shift = maps.slide * (plan.values.seconds - maps.seconds);
        Some(Self { maps, settings: colors.settings.clone(), size, shift })
    }

    /// Returns the heights of the land's lowest and highest points, in widths of the land.
    pub fn height_range(&self) -> [f64; 2] {
        self.maps.value_range.map(|value| value * self.settings.steepness())
    }

    pub fn ground(&self) -> Ground {
        Ground::new(&self.settings, self.maps.extent, self.maps.tiles)
    }

    /// Returns the camera, and the position on the maps of the scene's origin. Over a land that repeats, the camera is
    /// moved to the first copy.
    pub fn camera_on_maps(&self) -> (Camera, DVec2) {
        let [lowest, highest] = self.height_range();
        let land = |position: DVec2| lowest + (highest - lowest) * self.maps.relative_height(position - self.shift);
        let ground = |position: DVec2| self.ground().height(position, || land(position));
        let camera = Camera::new(&self.settings, self.maps.extent.y, self.size.height_over_width(), ground);
        let in_scene = camera.eye.truncate();
        let on_maps = if self.maps.tiles { (in_scene - self.shift).rem_euclid(self.maps.extent) } else { in_scene };
        (Camera { eye: on_maps.extend(camera.eye.z), ..camera }, on_maps - in_scene)
    }
}
