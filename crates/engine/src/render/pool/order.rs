//! What a pool's owner asks of one helper, and how the helper does it.

use serde::{Deserialize, Serialize};

use crate::{
    base::{
        geometry::Region,
        platform::wire::{self, WorkerState},
        progress::{Abort, Progress},
    },
    plan::{Plan, Subject},
    render::{Alpha, Renderer, renderer::Description, tiles::Strip},
};

/// The ways in which a picture is simpler than its subject's plan, apart from approximate values.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Shortcuts {
    /// Whether each pixel has one sample, although the plan asks for more.
    pub lacks_samples: bool,
    /// Whether the land is on a coarser grid than the plan asks for.
    pub has_coarse_land: bool,
    /// The number of pixels from one computed value to the next.
    pub value_spacing: f64,
}

impl Shortcuts {
    pub const NONE: Self = Self { lacks_samples: false, has_coarse_land: false, value_spacing: 1.0 };

    pub(super) fn apply(self, plan: &Plan) -> Plan {
        let mut plan = plan.clone().with_value_spacing(self.value_spacing);
        if self.lacks_samples {
            plan.samples = 1;
        }
        if self.has_coarse_land {
            plan.source.coarsen_land();
        }
        plan
    }
}

/// What each pixel of a picture is filled with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum Output {
    Color(Alpha),
    /// The bits of its value, which is an `f32`.
    Value,
}

impl Output {
    pub(super) fn fill(self, renderer: &mut Renderer, strip: Strip, out: &mut [u32], abort: Abort) {
        match self {
            Self::Color(alpha) => renderer.paint_strip(strip, out, alpha, abort),
            Self::Value => renderer.measure(strip.region, bytemuck::cast_slice_mut(out), abort),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    pub renderer: WorkerState<Renderer>,
    pub subject: Subject,
    pub shortcuts: Shortcuts,
    pub picture: Description,
    pub strips: Vec<Strip>,
    pub output: Output,
}

/// The pixels of a helper's strips, one strip after another.
#[derive(Serialize, Deserialize)]
pub struct Painted(#[serde(with = "wire::block")] Vec<u32>);

impl Order {
    /// Paints the strips. The result is useless if the order was cancelled.
    pub fn paint(&self, progress: &Progress) -> Painted {
        let mut renderer = self.renderer.lock();
        renderer.prepare_as_described(self.shortcuts.apply(&self.subject.plan), &self.picture);
        let mut pixels = Vec::new();
        for &strip in &self.strips {
            let start = pixels.len();
            pixels.resize(start + strip.region.size().area(), 0);
            renderer.compute_coarse_values(strip, &progress.abort());
            self.output.fill(&mut renderer, strip, &mut pixels[start..], &progress.abort());
        }
        Painted(pixels)
    }
}

impl Painted {
    /// Copies the pixels of `strips` to their places in `out`, which holds `region`.
    pub fn paste(&self, strips: &[Strip], region: Region, out: &mut [u32]) {
        let mut rest = &self.0[..];
        for strip in strips {
            let pixels = rest.split_off(..strip.region.size().area()).expect("every strip has its pixels");
            out[strip.range_in(region)].copy_from_slice(pixels);
        }
    }
}
