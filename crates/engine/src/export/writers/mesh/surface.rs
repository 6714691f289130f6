//! Builds the mesh of a land or a planet, with y up and the top of the map toward -z.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, dvec2, vec3};

use crate::{
    base::{geometry::Size, progress::Abort},
    model::{planet::Projection, stack::Canvas},
    plan::Plan,
    render::{Alpha, Renderer},
    scene::{Map, Mode, Sampling, Scene, keys},
};

/// How much of its radius a value of 1 adds to a planet, at a strength of 1.
const PLANET_RELIEF: f64 = 0.1;
/// How far a closed land's base lies below its lowest point, as a fraction of its width.
const BASE_DEPTH: f32 = 0.03;

/// A surface of triangles that share their vertices.
pub struct Mesh {
    /// The vertices, in meters. A planet's radius is 1.
    pub positions: Vec<Vec3>,
    /// The sRGB color of each vertex. The list is empty if colors were not asked for.
    pub colors: Vec<[u8; 4]>,
    /// The vertex indices of each triangle, counterclockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The vertices around a land's edge, counterclockwise from above. A planet has none.
    rim: Vec<u32>,
}

impl Mesh {
    /// Builds a mesh with one vertex for each pixel of the canvas. A mesh is always the entire land.
    pub fn of(scene: &Scene, has_colors: bool, abort: Abort) -> Self {
        let mut scene = scene.posed(scene.shown_step()).into_owned();
        scene.export.sampling = Sampling::Vertices;
        scene.planet.projection = Projection::Equirectangular;
        scene.remove_track(keys::planet::FACING);
        scene.planet.facing = [360.0 * scene.timeline().phase_at(scene.shown_step()), 0.0];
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
        let mut mesh =
            Self { positions, colors: bytemuck::cast_slice(&colors).to_vec(), triangles: Vec::new(), rim: Vec::new() };
        mesh.connect(size, is_planet);
        mesh
    }

    /// Joins the grid of vertices into triangles. A planet's seam and poles are welded, so that it is closed.
    fn connect(&mut self, Size { width, height }: Size, is_planet: bool) {
        let mut vertex_of_pixel = vec![u32::MAX; self.positions.len()];
        // Returns the index of the pixel whose vertex this pixel uses.
        let welded = |column: usize, row: usize| {
            if !is_planet {
                row * width + column
            } else if row == 0 || row == height - 1 {
                row * width
            } else {
                row * width + column % (width - 1)
            }
        };
        // Move the vertices that are still used to the front, and drop the rest.
        let mut count = 0;
        for index in (0..vertex_of_pixel.len()).filter(|index| welded(index % width, index / width) == *index) {
            vertex_of_pixel[index] = count as u32;
            self.positions.swap(count, index);
            if !self.colors.is_empty() {
                self.colors.swap(count, index);
            }
            count += 1;
        }
        self.positions.truncate(count);
        self.colors.truncate(count);

        let vertex = |column, row| vertex_of_pixel[welded(column, row)];
        for (row, column) in (0..height - 1).flat_map(|row| (0..width - 1).map(move |column| (row, column))) {
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(across, down)| vertex(column + across, row + down));
            self.triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && a != c));
        }
        if !is_planet {
            let west = (0..height - 1).map(|row| vertex(0, row));
            let south = (0..width - 1).map(|column| vertex(column, height - 1));
            let east = (1..height).rev().map(|row| vertex(width - 1, row));
            let north = (1..width).rev().map(|column| vertex(column, 0));
            self.rim = west.chain(south).chain(east).chain(north).collect();
        }
    }

    /// Returns the minimum and the maximum of each coordinate.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.positions.iter().fold([Vec3::MAX, Vec3::MIN], |[low, high], &point| [low.min(point), high.max(point)])
    }

    /// Gives a land four walls and a floor.
    pub fn close(&mut self) {
        if self.rim.is_empty() {
            return;
        }
        let [low, high] = self.bounds();
        let floor = low.y - BASE_DEPTH * (high.x - low.x);
        let middle = self.positions.len() as u32;
        self.positions.push(vec3(0.0, floor, 0.0));
        for (index, &top) in self.rim.iter().enumerate() {
            let next = (index + 1) % self.rim.len();
            let [foot, next_foot] = [index, next].map(|index| middle + 1 + index as u32);
            self.positions.push(self.positions[top as usize].with_y(floor));
            self.triangles.extend([
                [top, foot, next_foot],
                [top, next_foot, self.rim[next]],
                [middle, next_foot, foot],
            ]);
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
                normals[vertex as usize] += (b - a).cross(c - a);
            }
        }
        normals.into_iter().map(|normal| normal.as_dvec3().normalize_or(DVec3::Y).as_vec3()).collect()
    }
}
