//! Where on the sphere each pixel lies, and how high the ground is there.

use std::f64::consts::FRAC_PI_2;

use crate::{
    geometry::{Axis, Region},
    noise::PointBlock,
    plan::Surface,
    planet::{Chart, Projection},
    render::tiles::{Scratch, ValuesStage},
    simd::{
        Floats, LANES, Portable, Simd, SimdBase, SimdFloat, lane_numbers, length, math, one_minus, saturate, splat,
        vectorized,
    },
    source::{Draft, Patch, Points, Sites, TileValues},
};

pub struct Mapping<'a> {
    pub stage: &'a ValuesStage,
    pub chart: Chart,
    pub radius: f64,
    /// From pixels to the projection's plane.
    pub axes: [Axis; 2],
    /// The globe's right, up and toward the viewer, on the sphere.
    pub frame: [[f32; 3]; 3],
}

/// What all pixels of a row share.
pub struct Row {
    pub number: isize,
    pub y: f32,
    sin_lat: f32,
    cos_lat: f32,
    /// The x at which the map ends, and how that changes with y.
    end: f32,
    end_slope: f32,
}

impl<'a> Mapping<'a> {
    pub fn new(stage: &'a ValuesStage) -> Self {
        let Surface::Sphere { chart, radius } = stage.plan.surface else { unreachable!("a planet is a sphere") };
        let axes = stage.axes(chart.window);
        Self { stage, chart, radius, axes, frame: chart.facing.frame().map(|axis| axis.as_vec3().into()) }
    }

    pub fn row(&self, number: isize) -> Row {
        let y = self.axes[1].at(number as f64);
        let (lat, end) = self.chart.projection.row(y);
        let (sin_lat, cos_lat) = lat.to_radians().sin_cos();
        Row {
            number,
            y: y as f32,
            sin_lat: sin_lat as f32,
            cos_lat: cos_lat as f32,
            end: end as f32,
            end_slope: (FRAC_PI_2 * sin_lat) as f32,
        }
    }

    /// The x of sixteen pixels.
    #[inline(always)]
    pub fn xs<S: Simd>(&self, simd: S, first_column: isize) -> Floats<S> {
        let axis = &self.axes[0];
        (lane_numbers(simd) + (first_column as f64 - axis.middle) as f32) / axis.steps as f32 * axis.extent as f32
    }

    /// Whether any of a region comes within two pixels of the outline's inside.
    pub fn touches(&self, region: Region) -> bool {
        let Region { left, top, width, height } = region.grown(2);
        let nearest = |axis: &Axis, first: isize, count: usize| {
            axis.at(axis.middle.clamp(first as f64, first as f64 + count as f64)).abs()
        };
        let x = nearest(&self.axes[0], left, width);
        let y = nearest(&self.axes[1], top, height);
        y <= 1.0 && x <= self.chart.projection.row(y).1
    }

    /// How much of each pixel lies inside the outline.
    #[inline(always)]
    pub fn coverage<S: Simd>(&self, row: &Row, x: Floats<S>) -> Floats<S> {
        saturate(self.depth_inside(row, x) + 0.5)
    }

    /// How many pixels inside the outline each pixel's center is.
    #[inline(always)]
    pub fn depth_inside<S: Simd>(&self, row: &Row, x: Floats<S>) -> Floats<S> {
        let [across, down] = self.axes.map(|axis| axis.step() as f32);
        let y = splat(x.simd, row.y);
        match self.chart.projection {
            Projection::Equirectangular | Projection::CubeFace => splat(x.simd, 1.0),
            Projection::Sinusoidal => {
                let past_pole = (row.y.abs() - 1.0).max(0.0) * std::f32::consts::FRAC_PI_2;
                (-x.abs() + (row.end - past_pole)) / (across * across + (row.end_slope * down).powi(2)).sqrt()
            }
            _ => {
                let radius = length([x, y]).max(1e-6);
                one_minus(radius) * radius / length([x * across, y * down]).max(1e-12)
            }
        }
    }

    /// Points on the unit sphere. Past the outline they run on, or stay on the globe's rim, so that
    /// the pixels along it have neighbors.
    #[inline(always)]
    fn points<S: Simd>(&self, row: &Row, x: Floats<S>) -> [Floats<S>; 3] {
        if self.chart.projection == Projection::CubeFace {
            let [right, up, out] = self.frame;
            let shrink = splat(x.simd, 1.0) / x.fused(x, row.y * row.y + 1.0).sqrt();
            let mut point = [x; 3];
            for part in 0..3 {
                point[part] = x.fused(right[part], row.y * up[part] + out[part]) * shrink;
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
        let [right, up, out] = self.frame;
        let mut point = [x; 3];
        for part in 0..3 {
            point[part] = x.fused(right[part], y.fused(up[part], depth * out[part]));
        }
        point
    }

    /// Fills the scratch's points for a region and its border, and whatever `values` does not hold.
    pub fn sample(&self, region: Region, border: usize, values: &mut TileValues, scratch: &mut Scratch) {
        let mut points = scratch.points.each_mut().map(|patch| patch.reset(region, border));
        let whole = region.grown(border);
        for number in 0..whole.height {
            let row = self.row(whole.top + number as isize);
            vectorized!(simd => for column in (0..whole.width).step_by(LANES) {
                let point = self.points(&row, self.xs(simd, whole.left + column as isize));
                for axis in 0..3 {
                    point[axis].store_slice(&mut points[axis][number * Patch::STRIDE + column..][..LANES]);
                }
            });
        }
        let radius = self.radius;
        let load = |number: usize, block: &mut PointBlock| {
            vectorized!(_simd => for (coordinates, parts) in block.axes_mut().into_iter().zip(&points) {
                for (coordinate, &part) in coordinates.iter_mut().zip(&parts[number * Patch::STRIDE..][..whole.width]) {
                    *coordinate = f64::from(part) * radius;
                }
            });
        };
        let is_needed = |part| self.touches(part);
        let draft = self.stage.tolerance.map(|tolerance| Draft { tolerance, is_needed: &is_needed });
        self.stage.source.fill_tile(&Sites { region, border, points: Points::Rows(&load), draft }, values);
    }
}
