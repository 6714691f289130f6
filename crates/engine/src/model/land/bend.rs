//! A smooth random displacement, which bends the rows and the columns of a mesh.
//!
//! A valley that is one cell wide runs from node to node, in one of eight directions. On a bent mesh those directions
//! differ from place to place, so the land as a whole shows none of them.

use std::f64::consts::PI;

use glam::{DVec2, dvec2};

use super::{Heightmap, Mesh, Nodes};
use crate::base::hash::{hash, unit};

/// The distance between two independent displacements, in cells.
const BEND_CELLS: f64 = 4.0;
/// The largest displacement along each axis, in cells. It turns a row by about 20°, which is what hides a
/// direction that repeats every 45°.
const BEND_REACH: f64 = 1.85;

pub struct Bend {
    /// The displacement along x and along y, from -1 to 1.
    knots: [Heightmap; 2],
    /// The size of a cell, as a uv.
    cell: DVec2,
    is_sphere: bool,
}

impl Bend {
    pub fn new(Nodes { cells, wraps, height_over_width }: Nodes, is_sphere: bool) -> Self {
        let across = (cells[0] as f64 / BEND_CELLS).max(2.0) as usize;
        let mesh = Mesh::new(Nodes::new(across, height_over_width, wraps), is_sphere);
        let knots = [0, 1].map(|axis| {
            let random = |uv: DVec2| unit(hash([across as u32, axis, (uv.x * 1e6) as u32, (uv.y * 1e6) as u32]));
            mesh.map_of(mesh.sample(|uv| 2.0 * random(uv) as f32 - 1.0))
        });
        Self { knots, cell: 1.0 / dvec2(cells[0] as f64, cells[1] as f64), is_sphere }
    }

    /// Returns the displacement of the node at `uv`, in cells.
    pub fn in_cells(&self, uv: DVec2) -> DVec2 {
        // East and south have no single direction at a pole, so the displacement fades away there.
        let from_pole = uv.y.min(1.0 - uv.y) / self.cell.y;
        let fade = if self.is_sphere { (0.1 * from_pole).clamp(0.0, 1.0) } else { 1.0 };
        dvec2(self.knots[0].at(uv).into(), self.knots[1].at(uv).into()) * (fade * BEND_REACH)
    }

    /// Returns the uv that lies some cells away from another.
    pub fn moved(&self, uv: DVec2, cells: DVec2) -> DVec2 {
        let radius = if self.is_sphere { (PI * uv.y).sin().max(1e-3) } else { 1.0 };
        uv + cells * self.cell / dvec2(radius, 1.0)
    }

    /// Returns a function that leads from a displaced uv nearly back to its node's, for a mesh on `nodes`.
    pub fn inverse(&self, nodes: Nodes) -> impl Fn(DVec2) -> DVec2 + Sync + use<> {
        let back = |uv: DVec2| self.moved(uv, -self.in_cells(self.moved(uv, -self.in_cells(uv)))) - uv;
        let backs = Mesh::new(nodes, false).sample(|uv| back(uv).as_vec2());
        move |uv| {
            let position = uv * dvec2(nodes.cells[0] as f64, nodes.cells[1] as f64);
            let [column, row] = position.to_array().map(|part| part.floor() as isize);
            let fraction = (position - dvec2(column as f64, row as f64)).as_vec2();
            let at = |x, y| backs[nodes.within(1, row + y) * nodes.counts()[0] + nodes.within(0, column + x)];
            let along_row = |y| at(0, y).lerp(at(1, y), fraction.x);
            uv + along_row(0).lerp(along_row(1), fraction.y).as_dvec2()
        }
    }
}
