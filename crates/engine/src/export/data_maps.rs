//! Maps whose channels are numbers, each from 0 to 1: packed layers, a flow's velocity, normals in 16 bits, and the
//! weights of a set of splat maps.

use std::{
    f64::consts::{FRAC_PI_2, PI},
    sync::{Arc, Mutex, PoisonError},
};

use glam::{DVec2, Vec3, dvec2, vec3};
use rayon::prelude::*;

use super::{parts::constant_channel, splat::SplatPlan};
use crate::{
    base::{
        geometry::{Region, Size, Viewport},
        progress::Abort,
    },
    model::{
        flow::{Field, FieldPlan},
        source::Source,
        stack::{Derived, SourcePlan},
    },
    plan::{self, ColorPlan, NormalsPlan, Plan, Surface, ValuesPlan},
    render::Renderer,
    scene::{Map, Named, Normals, Scene},
};

/// The roughness of a material that has no layer named `roughness`.
const DEFAULT_ROUGHNESS: f32 = 0.8;

/// A data map that is ready to fill any region of its picture.
pub struct DataMap {
    content: Content,
    values: ValuesPlan,
    size: Size,
    /// The renderer of a splat map, which keeps its land from one region to the next.
    renderer: Mutex<Renderer>,
}

/// What the channels of a data map hold. `S` is a source and `F` is a flow's field, or each is the plan of one.
#[derive(Debug, PartialEq)]
pub enum Content<S = Arc<dyn Source>, F = ScaledField> {
    Channels(Vec<Channel<S>>),
    Normals(S, NormalsPlan),
    Flow(Box<F>),
    Splat(SplatPlan),
}

/// The plan of everything that a data map's channels hold.
pub type ContentPlan = Content<SourcePlan, FlowMapPlan>;

/// One channel of a packed map.
#[derive(Debug, PartialEq)]
pub enum Channel<S> {
    Constant(f32),
    /// A source, and the two values that become the levels 0 and 1.
    Values(S, [f64; 2]),
}

/// The inputs of a map of a flow's velocity.
#[derive(Debug, PartialEq)]
pub struct FlowMapPlan {
    source: SourcePlan,
    field: FieldPlan,
    step: i64,
    is_green_up: bool,
}

/// A flow's field, and the factors that turn a velocity into red and green.
pub struct ScaledField(Field, DVec2);

impl ContentPlan {
    /// Plans the channels of the scene's map, which must be [a data map](DataMap::is_needed).
    pub fn of(scene: &Scene) -> Self {
        let plan = Plan::of(scene);
        let scene = &*scene.posed(scene.shown_step());
        // Only heights have a range to choose.
        let channel = |named: Named| match named {
            Named::Height => Channel::Values(plan::source::of_exported_heights(scene), scene.export.range),
            _ => Channel::Values(plan::source::of(scene, named, false), [-1.0, 1.0]),
        };
        let named_or = |name: &str, level: f32| match (constant_channel(name), scene.output(name)) {
            (None, Ok(named)) => channel(named),
            (constant, _) => Channel::Constant(constant.unwrap_or(level)),
        };
        match (scene.map(), plan.color) {
            (_, ColorPlan::Normals(normals)) => Self::Normals(plan.source, normals),
            (Map::Flow, _) => Self::Flow(Box::new(FlowMapPlan {
                source: plan.source,
                field: FieldPlan { speed: 1.0, ..plan::flow::field(scene) },
                step: scene.shown_step() as i64,
                is_green_up: scene.export.normals == Normals::OpenGl,
            })),
            (Map::Splat, _) => Self::Splat(SplatPlan::of(scene)),
            (Map::Orm, _) => Self::Channels(vec![
                channel(Named::Derived(Derived::Occlusion)),
                named_or("roughness", DEFAULT_ROUGHNESS),
                named_or("metal", 0.0),
            ]),
            _ => Self::Channels(scene.export.channels.iter().map(|name| named_or(name, 0.0)).collect()),
        }
    }

    /// Builds the sources. Returns `None` if it was aborted.
    fn build(self, abort: Abort) -> Option<Content> {
        let channel = |channel: Channel<SourcePlan>| match channel {
            Channel::Constant(level) => Some(Channel::Constant(level)),
            Channel::Values(source, range) => Some(Channel::Values(source.build_unless_aborted(abort)?, range)),
        };
        Some(match self {
            Self::Channels(channels) => Content::Channels(channels.into_iter().map(channel).collect::<Option<_>>()?),
            Self::Normals(source, normals) => Content::Normals(source.build_unless_aborted(abort)?, normals),
            Self::Flow(flow) => Content::Flow(Box::new(flow.build(abort)?)),
            Self::Splat(splat) => Content::Splat(splat),
        })
    }
}

impl FlowMapPlan {
    /// Builds the field. It is scaled so that the fastest velocity found on a coarse grid has a length of 1.
    fn build(self, abort: Abort) -> Option<ScaledField> {
        const SIDE: usize = 256;
        let extent = self.field.viewport.canvas_extent();
        let field = Field::new(self.source.build_unless_aborted(abort)?, self.field, self.step);
        let speed = |index: usize| {
            field.velocity(dvec2((index % SIDE) as f64, (index / SIDE) as f64) / (SIDE - 1) as f64 * extent).length()
        };
        let fastest = (0..SIDE * SIDE).map(speed).fold(1e-9, f64::max);
        Some(ScaledField(field, dvec2(1.0, if self.is_green_up { -1.0 } else { 1.0 }) / fastest))
    }
}

impl DataMap {
    /// Returns whether the scene's map is computed here, and not by the renderer.
    pub fn is_needed(scene: &Scene) -> bool {
        let is_one_of_splats = scene.map() == Map::Splat && scene.splat_count() > 1;
        is_one_of_splats || scene.export.is_deep() || matches!(scene.map(), Map::Channels | Map::Orm | Map::Flow)
    }

    /// Builds the sources of the scene's map. Returns `None` if it was aborted.
    pub fn of(scene: &Scene, size: Size, abort: Abort) -> Option<Self> {
        Some(Self {
            content: ContentPlan::of(scene).build(abort)?,
            values: Plan::of(scene).values,
            size,
            renderer: Mutex::default(),
        })
    }

    /// Fills `out` with the pixels of `region`. `store` turns four levels from 0 to 1 into what the file holds.
    pub fn fill<T: Send>(&self, region: Region, out: &mut [T], store: impl Fn([f32; 4]) -> T + Sync, abort: Abort) {
        let values = |source: &Arc<dyn Source>, region| {
            Renderer::values_in(source.clone(), self.values, self.size, region, abort)
        };
        let fill_pixels = |out: &mut [T], levels: &(dyn Fn(usize, usize) -> [f32; 4] + Sync)| {
            out.par_chunks_mut(region.width).enumerate().for_each(|(row, out)| {
                out.iter_mut().enumerate().for_each(|(column, out)| *out = store(levels(column, row)));
            });
        };
        match &self.content {
            Content::Channels(channels) => {
                let plane = |channel: &Channel<_>| match channel {
                    Channel::Constant(level) => vec![*level; out.len()],
                    Channel::Values(source, [low, high]) => values(source, region)
                        .into_iter()
                        .map(|value| ((f64::from(value) - low) / (high - low)) as f32)
                        .collect(),
                };
                let planes: Vec<_> = channels.iter().map(plane).collect();
                fill_pixels(out, &|column, row| {
                    [0, 1, 2, 3]
                        .map(|channel| planes.get(channel).map_or(1.0, |plane| plane[row * region.width + column]))
                });
            }
            Content::Normals(source, plan) => {
                let heights = values(source, region.grown(1));
                let stride = region.width + 2;
                fill_pixels(out, &|column, row| {
                    let index = (row + 1) * stride + column + 1;
                    let rise = dvec2(
                        (heights[index + 1] - heights[index - 1]).into(),
                        (heights[index + stride] - heights[index - stride]).into(),
                    );
                    let slope = (rise / (2.0 * self.pixel_size(region.top + row as isize))).as_vec2() * plan.strength;
                    let normal =
                        vec3(-slope.x, if plan.is_green_up { slope.y } else { -slope.y }, 1.0).normalize_or(Vec3::Z);
                    (normal * 0.5 + 0.5).extend(1.0).into()
                });
            }
            Content::Splat(splat) => {
                let mut renderer = self.renderer.lock().unwrap_or_else(PoisonError::into_inner);
                let weights = splat.weights(&mut renderer, self.size, region, abort);
                fill_pixels(out, &|column, row| {
                    weights[row * region.width + column].map(|weight| f32::from(weight) / 255.0)
                });
            }
            Content::Flow(flow) => {
                let ScaledField(field, scale) = &**flow;
                let viewport = field.plan().viewport;
                let [across, down] = viewport.plane_from_pixels(self.size, self.values.on_edges);
                fill_pixels(out, &|column, row| {
                    let point = dvec2(
                        across.at((region.left + column as isize) as f64),
                        down.at((region.top + row as isize) as f64),
                    );
                    let velocity = field
                        .snapped(field.velocity(viewport.uv_from_plane(point) * viewport.canvas_extent()), DVec2::ZERO);
                    let [red, green] = (0.5 + 0.5 * (velocity * *scale).clamp_length_max(1.0)).as_vec2().into();
                    [red, green, 0.0, 1.0]
                });
            }
        }
    }

    /// Returns the width and height of a pixel in `row`, in noise units. A planet's map must be equirectangular.
    fn pixel_size(&self, row: isize) -> DVec2 {
        let axes = |viewport: Viewport| viewport.plane_from_pixels(self.size, self.values.on_edges);
        match self.values.surface {
            Surface::Plane { viewport, .. } => axes(viewport).map(|axis| axis.step()).into(),
            Surface::Sphere { chart, radius } => {
                let [across, down] = axes(chart.window);
                let cos_latitude = (down.at(row as f64) * FRAC_PI_2).cos().max(1e-6);
                dvec2(across.step() * cos_latitude, -down.step() / 2.0) * PI * radius
            }
        }
    }

    /// Returns the full map, with 8 bits to a channel.
    pub fn picture(scene: &Scene, size: Size, abort: Abort) -> Vec<[u8; 4]> {
        let mut pixels = vec![[0; 4]; size.area()];
        if let Some(map) = Self::of(scene, size, abort) {
            map.fill(size.full_region(), &mut pixels, to_bytes, abort);
        }
        pixels
    }
}

/// Rounds levels from 0 to 1 to 8 bits.
pub fn to_bytes(levels: [f32; 4]) -> [u8; 4] {
    levels.map(|level| (level * 255.0 + 0.5) as u8)
}

/// Rounds levels from 0 to 1 to 16 bits.
pub fn to_words(levels: [f32; 4]) -> [u16; 4] {
    levels.map(|level| (level * 65_535.0 + 0.5) as u16)
}
