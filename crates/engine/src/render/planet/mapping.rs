//! Finds where on the sphere each pixel lies, and how high the ground is there.

use std::f64::consts::FRAC_PI_2;

use crate::{
    base::{
        geometry::{Axis, Region},
        simd::{
            Floats, LANES, Portable, Simd, SimdBase, SimdFloat, lane_numbers, length, math, one_minus, saturate, splat,
            vectorized,
        },
    },
    model::{
        noise::PointBlock,
        planet::{Chart, Projection},
        source::{Draft, Patch, Points, Sites, TileValues},
    },
    plan::Surface,
    render::tiles::{Scratch, ValuesStage},
};

/// The mapping from a picture's pixels to the sphere.
pub struct Mapping<'a> {
    pub stage: &'a ValuesStage,
    pub chart: Chart,
    /// The sphere's radius, in noise units.
    pub radius: f64,
    /// The axes that map pixels to the projection's plane.
    pub axes: [Axis; 2],
    /// The directions rightward, upward and toward the viewer, in the sphere's coordinates.
    pub frame: [[f32; 3]; 3],
}

/// The quantities that all pixels of a row share.
pub struct Row {
    /// The row's index in the full picture.
    pub index: isize,
    /// The row's y in the projection's plane.
    pub y: f32,
    sin_lat: f32,
    cos_lat: f32,
    /// The x at which the map ends.
    end: f32,
    /// The rate at which `end` shrinks as y grows, in the sinusoidal projection.
    end_slope: f32,
}

impl<'a> Mapping<'a> {
    pub fn new(stage: &'a ValuesStage) -> Self {
        let Surface::Sphere { chart, radius } = stage.plan.surface else { unreachable!("a planet is a sphere") };
        let axes = stage.axes(chart.window);
        Self { stage, chart, radius, axes, frame: chart.facing.frame().map(|axis| axis.as_vec3().into()) }
    }

    /// Computes what the pixels of one row of the picture share.
    pub fn row(&self, index: isize) -> Row {
        let y = self.axes[1].at(index as f64);
        let (lat, end) = self.chart.projection.row(y);
        let (sin_lat, cos_lat) = lat.to_radians().sin_cos();
        Row {
            index,
            y: y as f32,
            sin_lat: sin_lat as f32,
            cos_lat: cos_lat as f32,
            end: end as f32,
            end_slope: (FRAC_PI_2 * sin_lat) as f32,
        }
    }

    /// Returns the x of sixteen pixels, in the projection's plane.
    #[inline(always)]
    pub fn xs<S: Simd>(&self, simd: S, first_column: isize) -> Floats<S> {
        let axis = &self.axes[0];
        (lane_numbers(simd) + (first_column as f64 - axis.middle) as f32) / axis.steps as f32 * axis.extent as f32
    }

    /// Returns whether any part of a region is inside the planet's outline, or within two pixels of it.
    pub fn touches(&self, region: Region) -> bool {
        let Region { left, top, width, height } = region.grown(2);
        let nearest = |axis: &Axis, first: isize, count: usize| {
            axis.at(axis.middle.clamp(first as f64, first as f64 + count as f64)).abs()
        };
        let x = nearest(&self.axes[0], left, width);
        let y = nearest(&self.axes[1], top, height);
        y <= 1.0 && x <= self.chart.projection.row(y).1
    }

    /// Returns the fraction of each pixel that lies inside the outline.
    #[inline(always)]
    pub fn coverage<S: Simd>(&self, row: &Row, x: Floats<S>) -> Floats<S> {
        saturate(self.depth_inside(row, x) + 0.5)
    }

    /// Returns how far each pixel's center lies inside the outline, in pixels. The result is negative outside.
    #[inline(always)]
    pub fn depth_inside<S: Simd>(&self, row: &Row, x: Floats<S>) -> Floats<S> {
        let [step_x, step_y] = self.axes.map(|axis| axis.step() as f32);
        let y = splat(x.simd, row.y);
        match self.chart.projection {
            Projection::Equirectangular | Projection::CubeFace => splat(x.simd, 1.0),
            Projection::Sinusoidal => {
                let past_pole = (row.y.abs() - 1.0).max(0.0) * std::f32::consts::FRAC_PI_2;
                (-x.abs() + (row.end - past_pole)) / (step_x * step_x + (row.end_slope * step_y).powi(2)).sqrt()
            }
            _ => {
                let radius = length([x, y]).max(1e-6);
                one_minus(radius) * radius / length([x * step_x, y * step_y]).max(1e-12)
            }
        }
    }

    /// Returns each pixel's point on the unit sphere. Past the outline the points continue, or stay on the globe's rim,
    /// so that the pixels along the outline have neighbors.
    #[inline(always)]
    fn points<S: Simd>(&self, row: &Row, x: Floats<S>) -> [Floats<S>; 3] {
        if self.chart.projection == Projection::CubeFace {
            let [right, up, forward] = self.frame;
            let shrink = splat(x.simd, 1.0) / x.fused(x, row.y * row.y + 1.0).sqrt();
            let mut point = [x; 3];
            for axis in 0..3 {
                point[axis] = x.fused(right[axis], row.y * up[axis] + forward[axis]) * shrink;
            }
            return point;
        }
        if self.chart.projection != Projection::Globe {
            let turns = (x * 0.5 / row.end.max(1e-9)).max(-1.0).min(1.0) + (self.chart.facing.lon / 360.0) as f32;
            let [cos, sin] = math::direction(turns);
            return [cos * row.cos_lat, sin * row.cos_lat, splat(x.simd, row.sin_lat)];
        }
        let squared = x.fused(x, row.y * row.y);
        let shrink = splat(x.simd, 1.0) / squared.at_least(1.0).sqrt();
        let x = x * shrink;
        let y = shrink * row.y;
        let depth = one_minus(squared).at_least(0.0).sqrt();
        let [right, up, forward] = self.frame;
        let mut point = [x; 3];
        for axis in 0..3 {
            point[axis] = x.fused(right[axis], y.fused(up[axis], depth * forward[axis]));
        }
        point
    }

    /// Stores the points of a region and its border in `scratch`, and computes the values there that `values` lacks.
    pub fn sample(&self, region: Region, border: usize, values: &mut TileValues, scratch: &mut Scratch) {
        let mut points = scratch.points.each_mut().map(|patch| patch.reset(region, border));
        let bordered = region.grown(border);
        for row_index in 0..bordered.height {
            let row = self.row(bordered.top + row_index as isize);
            vectorized!(simd => for column in (0..bordered.width).step_by(LANES) {
                let point = self.points(&row, self.xs(simd, bordered.left + column as isize));
                for axis in 0..3 {
                    point[axis].store_slice(&mut points[axis][row_index * Patch::STRIDE + column..][..LANES]);
                }
            });
        }
        let radius = self.radius;
        let load = |row_index: usize, block: &mut PointBlock| {
            vectorized!(_simd => for (coordinates, components) in block.axes_mut().into_iter().zip(&points) {
                let row = &components[row_index * Patch::STRIDE..][..bordered.width];
                for (coordinate, &component) in coordinates.iter_mut().zip(row) {
                    *coordinate = f64::from(component) * radius;
                }
            });
        };
        let is_needed = |tile_part| self.touches(tile_part);
        let draft = self.stage.tolerance.map(|tolerance| Draft { tolerance, is_needed: &is_needed });
        self.stage.source.fill_tile(&Sites { region, border, points: Points::Rows(&load), draft }, values);
    }
}
