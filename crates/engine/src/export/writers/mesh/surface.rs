//! Builds the mesh of a land or a planet, with y up and the top of the map toward -z.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec3Swizzles, dvec2, vec2, vec3};

use crate::{
    base::{geometry::Size, progress::Abort},
    model::{planet::Projection, stack::Canvas},
    plan::Plan,
    render::{Alpha, Renderer},
    scene::{Map, Mode, Sampling, Scene, keys},
};

/// How much of its radius a value of 1 adds to a planet, at a strength of 1.
pub(super) const PLANET_RELIEF: f64 = 0.1;
/// How far a closed land's base lies below its lowest point, as a fraction of its width.
const BASE_DEPTH: f32 = 0.03;

/// A surface of triangles. Its corners lie on a grid, with one for each pixel of the canvas.
pub struct Mesh {
    /// The corners, in meters. A planet's radius is 1.
    pub positions: Vec<Vec3>,
    /// The sRGB color of each corner. The list is empty if colors were not asked for.
    pub colors: Vec<[u8; 4]>,
    /// The corners of each triangle, counterclockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    grid: Size,
    pub is_planet: bool,
}

/// Returns a scene that shows the entire land or the planet's map, as it is at the playhead.
pub(super) fn unrolled(scene: &Scene) -> Scene {
    let mut scene = scene.posed(scene.shown_step()).into_owned();
    scene.planet.projection = Projection::Equirectangular;
    scene.remove_track(keys::planet::FACING);
    scene.planet.facing = [360.0 * scene.timeline().phase_at(scene.shown_step()), 0.0];
    scene
}

impl Mesh {
    /// Builds a mesh with one vertex for each pixel of the canvas. A mesh is always the entire land.
    pub fn of(scene: &Scene, has_colors: bool, abort: Abort) -> Self {
        let mut scene = unrolled(scene);
        scene.export.sampling = Sampling::Vertices;
        let size = scene.canvas.size();
        let mut renderer = Renderer::default();
        let albedo = Plan::at(&scene, Map::Albedo, scene.shown_step());
        let colors = if has_colors {
            renderer.picture(&albedo, size, size.full_region(), Alpha::Straight, abort)
        } else {
            Vec::new()
        };
        let heights = Renderer::values(&Plan::of_values(&scene), size, abort);

        let is_planet = scene.mode == Mode::Planet;
        let extent = scene.canvas_extent() * scene.terrain.width / scene.canvas_extent().x;
        let position = |(index, &height): (usize, &f32)| {
            let uv = dvec2((index % size.width) as f64, (index / size.width) as f64) / (size.as_vector() - 1.0);
            if is_planet {
                let point = Canvas::point_on_map(uv)
                    * (1.0 + PLANET_RELIEF * scene.export.strength * f64::from(height)).max(0.01);
                return point.as_vec3().yzx();
            }
            let DVec2 { x, y } = (uv - 0.5) * extent;
            vec3(x as f32, (f64::from(height) * scene.terrain.height / 2.0) as f32, y as f32)
        };
        let positions = heights.iter().enumerate().map(position).collect();
        let colors = bytemuck::cast_slice(&colors).to_vec();
        let mut mesh = Self { positions, colors, triangles: Vec::new(), grid: size, is_planet };
        mesh.connect();
        mesh
    }

    /// Returns the first of the corners that lie at the same point. Only those on a planet's seam and at its poles share
    /// one, and differ in their UVs alone.
    pub fn welded(&self, corner: u32) -> u32 {
        let [width, height] = [self.grid.width as u32, self.grid.height as u32];
        let [row, column] = [corner / width, corner % width];
        let is_shared = row == 0 || row == height - 1 || column == width - 1;
        if self.is_planet && is_shared { row * width } else { corner }
    }

    /// Joins the grid of corners into triangles, and closes a planet's seam and poles.
    fn connect(&mut self) {
        let Size { width, height } = self.grid;
        for corner in 0..self.positions.len() {
            self.positions[corner] = self.positions[self.welded(corner as u32) as usize];
        }
        for (row, column) in (0..height - 1).flat_map(|row| (0..width - 1).map(move |column| (row, column))) {
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(across, down)| ((row + down) * width + column + across) as u32);
            for triangle in [[a, b, c], [a, c, d]] {
                let [a, b, c] = triangle.map(|corner| self.welded(corner));
                if a != b && b != c && a != c {
                    self.triangles.push(triangle);
                }
            }
        }
    }

    /// Returns the position of each corner on the maps, from (0, 0) at the top left to (1, 1) at the bottom right.
    pub fn uvs(&self) -> Vec<Vec2> {
        let Size { width, height } = self.grid;
        let uv = |corner: usize| {
            let [row, column] = [corner / width, corner % width];
            // A corner at a pole belongs to one triangle, and lies above or below the middle of its base.
            let shift = match row {
                0 if self.is_planet => 0.5,
                _ if self.is_planet && row == height - 1 => -0.5,
                _ => 0.0,
            };
            (vec2(column as f32 + shift, row as f32) / (self.grid.as_vector() - 1.0).as_vec2())
                .clamp(Vec2::ZERO, Vec2::ONE)
        };
        (0..self.grid.area()).map(uv).collect()
    }

    /// Returns the directions that a normal map is relative to at a `uv`: straight up from the land, and along u.
    pub fn up_and_tangent(&self, uv: Vec2) -> [Vec3; 2] {
        if !self.is_planet {
            return [Vec3::Y, Vec3::X];
        }
        // East is the direction of the point on the equator that lies a quarter turn further on.
        [uv, vec2(uv.x + 0.25, 0.5)].map(|uv| Canvas::point_on_map(uv.as_dvec2()).as_vec3().yzx())
    }

    /// Returns the corners around a land's edge, counterclockwise from above.
    fn rim(&self) -> Vec<u32> {
        let Size { width, height } = self.grid;
        let corner = |column: usize, row: usize| (row * width + column) as u32;
        let west = (0..height - 1).map(|row| corner(0, row));
        let south = (0..width - 1).map(|column| corner(column, height - 1));
        let east = (1..height).rev().map(|row| corner(width - 1, row));
        let north = (1..width).rev().map(|column| corner(column, 0));
        west.chain(south).chain(east).chain(north).collect()
    }

    /// Returns the minimum and the maximum of each coordinate.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.positions.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], &point| [low.min(point), high.max(point)])
    }

    /// Gives a land four walls and a floor.
    pub fn close(&mut self) {
        if self.is_planet {
            return;
        }
        let rim = self.rim();
        let [low, high] = self.bounds();
        let floor = low.y - BASE_DEPTH * (high.x - low.x);
        let middle = self.positions.len() as u32;
        self.positions.push(vec3(0.0, floor, 0.0));
        for (index, &top) in rim.iter().enumerate() {
            let next = (index + 1) % rim.len();
            let [foot, next_foot] = [index, next].map(|index| middle + 1 + index as u32);
            self.positions.push(self.positions[top as usize].with_y(floor));
            self.triangles.extend([[top, foot, next_foot], [top, next_foot, rim[next]], [middle, next_foot, foot]]);
        }
    }

    pub fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.positions[vertex as usize])
    }

    /// Returns the normal of each vertex: the mean of its triangles' normals, weighted by their areas.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut normals = vec![Vec3::ZERO; self.positions.len()];
        for &triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle);
            for vertex in triangle {
                normals[self.welded(vertex) as usize] += (b - a).cross(c - a);
            }
        }
        let sums = (0..normals.len() as u32).map(|corner| normals[self.welded(corner) as usize]);
        sums.map(|normal| normal.as_dvec3().normalize_or(DVec3::Y).as_vec3()).collect()
    }
}
