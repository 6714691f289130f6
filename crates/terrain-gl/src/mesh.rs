//! Covers the land in view with square patches of a grid, which are smaller near the camera.
//!
//! This is Strugar's "Continuous Distance-Dependent Level of Detail" (2009). The patches are the leaves of a quadtree,
//! and their vertices lie on the texels of the heights, so the land does not swim as the camera moves. `patch.vert`
//! morphs a patch into the next coarser grid as it recedes, so there are no cracks and nothing pops.

use glam::{DVec2, DVec3, dvec2};
use noisefield_engine::{model::land::Camera, render::TerrainView};

/// The number of cells along each side of a patch. `patch.vert` has the same number.
const PATCH_CELLS: u16 = 8;
/// The least [`Mesh::detail`] at which neighboring patches differ by one level at most, and meet without cracks.
const MIN_DETAIL: f64 = 2.1;
/// The haze's thickness beyond which less than a two-hundredth of the land's light arrives.
const OPAQUE_HAZE: f64 = 1.95;

/// A square of the land. Both fields are in texels of the heights.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Patch {
    pub corner: DVec2,
    pub side: f64,
}

/// The patches of one picture.
pub struct Mesh {
    /// The patches, from near to far, so that hidden land is rejected before it is shaded.
    pub patches: Vec<Patch>,
    /// The distance within which a patch is split, as a multiple of its side.
    pub detail: f64,
    /// The eye's height above the land's highest point, or 0 if it is lower. All patches count as this far below it.
    pub eye_above_land: f64,
}

/// The inputs for choosing patches. Distances are in widths of the land.
struct Chooser {
    eye: DVec3,
    /// The inward normals of the four sides of the view.
    view_sides: [DVec3; 4],
    farthest: f64,
    height_range: [f64; 2],
    texel_size: DVec2,
}

/// Returns the triangles of some rows of a patch's cells. The index of a vertex counts row by row.
pub fn grid_indices(rows: u16) -> Vec<u16> {
    let stride = PATCH_CELLS + 1;
    let cells = (0..rows).flat_map(|row| (0..PATCH_CELLS).map(move |column| row * stride + column));
    cells.flat_map(|first| [0, 1, stride + 1, 0, stride + 1, stride].map(|offset| first + offset)).collect()
}

/// Returns the triangles of a full patch.
pub fn patch_indices() -> Vec<u16> {
    grid_indices(PATCH_CELLS)
}

impl Mesh {
    /// Chooses the patches for a view from `camera`, so that no cell spans more than `cell_angle` at a distance of 1.
    pub fn new(view: &TerrainView, camera: &Camera, cell_angle: f64) -> Self {
        let maps = &view.maps;
        let [lowest, highest] = view.height_range();
        let highest = highest.max(view.ground().sea.unwrap_or(highest));
        let inward = |edge: DVec3| camera.forward / 2.0 - edge / edge.length_squared();
        let chooser = Chooser {
            eye: camera.eye,
            view_sides: [camera.right, -camera.right, camera.down, -camera.down].map(inward),
            farthest: if maps.tiles { camera.farthest.min(OPAQUE_HAZE / view.settings.haze) } else { f64::MAX },
            height_range: [lowest - noisefield_engine::render::BASE_DEPTH, highest],
            texel_size: maps.texel_size(),
        };
        let mut mesh = Self {
            patches: Vec::new(),
            detail: (1.0 / (cell_angle * f64::from(PATCH_CELLS))).max(MIN_DETAIL),
            eye_above_land: (camera.eye.z - highest).max(0.0),
        };
        if maps.tiles {
            // The eye is over the first copy of the land, so four squares around the origin cover all that it sees.
            let reach = ((chooser.farthest + maps.extent) / chooser.texel_size).max_element();
            let side = reach.log2().ceil().exp2();
            mesh.add_quarters(&chooser, Patch { corner: DVec2::splat(-side), side: 2.0 * side });
        } else {
            let side = maps.size.width.min(maps.size.height);
            for y in (0..maps.size.height).step_by(side) {
                for x in (0..maps.size.width).step_by(side) {
                    mesh.add(&chooser, Patch { corner: dvec2(x as f64, y as f64), side: side as f64 });
                }
            }
        }
        mesh
    }

    /// Adds a square, or smaller ones in its place if it is near, unless it is out of view.
    fn add(&mut self, chooser: &Chooser, patch: Patch) {
        let low = (patch.corner * chooser.texel_size).extend(chooser.height_range[0]) - chooser.eye;
        let high = ((patch.corner + patch.side) * chooser.texel_size).extend(chooser.height_range[1]) - chooser.eye;
        let distance = DVec2::ZERO.clamp(low.truncate(), high.truncate()).extend(self.eye_above_land).length();
        let is_beyond = |inward: &DVec3| (*inward * low).max(*inward * high).element_sum() < 0.0;
        if distance > chooser.farthest || chooser.view_sides.iter().any(is_beyond) {
            return;
        }
        if patch.side > PATCH_CELLS.into() && distance < self.detail * patch.side * chooser.texel_size.max_element() {
            self.add_quarters(chooser, patch);
        } else {
            self.patches.push(patch);
        }
    }

    /// Adds the four quarters of a square, starting with the one that is nearest to the eye.
    fn add_quarters(&mut self, chooser: &Chooser, patch: Patch) {
        let side = patch.side / 2.0;
        let nearest = (chooser.eye.truncate() / chooser.texel_size).cmpgt(patch.corner + side).bitmask();
        for quarter in (0..4).map(|order| order ^ nearest) {
            let corner = patch.corner + side * dvec2((quarter & 1).into(), (quarter >> 1).into());
            self.add(chooser, Patch { corner, side });
        }
    }

    /// Returns the patches' edges that lie on one edge of the land, each as a patch whose corner is on that edge.
    ///
    /// The land's edge is where the texels along `axis` reach `position`.
    pub fn edges_at(&self, axis: usize, position: f64) -> Vec<Patch> {
        let touches = |patch: &&Patch| patch.corner[axis] == position || patch.corner[axis] + patch.side == position;
        let on_edge = |patch: &Patch| {
            let mut corner = patch.corner;
            corner[axis] = position;
            Patch { corner, ..*patch }
        };
        self.patches.iter().filter(touches).map(on_edge).collect()
    }
}
