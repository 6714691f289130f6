//! What the benchmarks and the fuzzer need from inside. No part of the API.
#![allow(missing_docs, clippy::must_use_candidate, clippy::missing_panics_doc)]

#[cfg(feature = "cli")]
mod parsers;

use std::sync::mpsc;

use glam::{DVec2, Vec2};

#[cfg(feature = "cli")]
pub use parsers::parse;

pub use crate::simd::{hold_to, levels, pool_at};
use crate::{
    flow::{Field, FlowPlan, InkLayer, Particles, Pen, Stroke, draw_plainly},
    geometry::Size,
    hash::{mix, unit},
    live::{Request, Worker},
    plan::{self, Plan},
    render::{Alpha, Edits, Renderer},
    scene::Scene,
};

/// The renderer, with buffers that it keeps.  By default it computes the values of every frame afresh.
#[derive(Default)]
pub struct Frames {
    renderer: Renderer,
    pub values: Vec<f32>,
    pub pixels: Vec<u32>,
}

impl Frames {
    /// As the window does.
    pub fn keeping_values() -> Self {
        Self { renderer: Renderer::keeping_values(), ..Self::default() }
    }

    fn prepare(&mut self, plan: &Plan, size: Size) {
        self.renderer.prepare(plan, size, size.whole(), Edits::Bend);
        self.renderer.advance(&mut |_| false, &|| false);
    }

    pub fn measure(&mut self, scene: &Scene) {
        let size = scene.canvas.size();
        self.prepare(&Plan::of(scene), size);
        self.values.resize(size.area(), 0.0);
        self.renderer.measure(size.whole(), &mut self.values, &|| false);
    }

    /// As the window paints a frame in motion.
    pub fn draft(&mut self, scene: &Scene) {
        self.paint_plan(&Plan::of(scene).draft(), scene.canvas.size());
    }

    pub fn paint(&mut self, scene: &Scene) {
        self.paint_plan(&Plan::of(scene), scene.canvas.size());
    }

    fn paint_plan(&mut self, plan: &Plan, size: Size) {
        self.prepare(plan, size);
        self.pixels.resize(size.area(), 0);
        self.renderer.paint(size.whole(), &mut self.pixels, Alpha::Premultiplied, &|| false);
    }
}

/// The same particles twice: for the fast stepper, and for a plain loop.
pub struct Swarms {
    fast: Particles,
    ink: InkLayer,
    /// Each plain particle's place and heading.
    plain: Vec<(DVec2, Vec2)>,
    plan: FlowPlan,
    pixels: Vec<[f32; 4]>,
    size: Size,
}

impl Swarms {
    pub fn new(scene: &Scene) -> Self {
        let plan = plan::flow::at(scene, 0);
        let size = scene.canvas.size();
        let mut ink = InkLayer::default();
        ink.cover(size.whole());
        ink.wipe();
        ink.set_pen(&plan, size);
        ink.set_inks(&plan.ink.inks(None));
        let field = Field::new(Plan::of(scene).source.build(), plan.field.clone(), 0);
        let fast = Particles::new(field, plan::flow::trails(scene), 0);
        Self {
            plain: fast.places().map(|place| (place, Vec2::ZERO)).collect(),
            plan,
            fast,
            ink,
            pixels: vec![[0.0; 4]; size.area()],
            size,
        }
    }

    pub fn step(&mut self) {
        self.fast.step(Some(&mut self.ink), &|| false);
    }

    /// Samples, moves and blends each particle in turn.
    pub fn step_plainly(&mut self) {
        let field = self.fast.field();
        let ink = &self.plan.ink;
        let canvas = self.plan.field.viewport.canvas_extent();
        let scale = self.size.width as f64 / canvas.x;
        let pen = Pen { width: (ink.brush.widths.widest * scale) as f32, alpha: ink.alpha as f32 };
        let [r, g, b] = ink.palette.color_at(0.0).levels();
        for (place, before) in &mut self.plain {
            let next = field.moved(*place);
            let heading = ((next - *place) / self.plan.field.speed).as_vec2();
            let [from, to] = [*place, next].map(|point| (point * scale).as_vec2().into());
            let stroke =
                Stroke { from, to, before: (*before).into(), heading: heading.into(), shade: 0.0, widths: [1.0; 2] };
            draw_plainly(&mut self.pixels, self.size, &stroke, pen, [r, g, b, 1.0]);
            let is_inside = (next.cmpge(DVec2::ZERO) & next.cmplt(canvas)).all();
            let elsewhere = || next.map(|part| unit(mix(part.to_bits() as u32))) * canvas;
            (*place, *before) = if is_inside { (next, heading) } else { (elsewhere(), Vec2::ZERO) };
        }
    }
}

/// The window's worker, without the window.
pub struct Live {
    worker: Worker<Vec<u32>>,
    woken: mpsc::Receiver<()>,
}

/// A frame's state.
pub struct Shown {
    pub width: usize,
    pub is_complete: bool,
}

impl Default for Live {
    fn default() -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        Self { worker: Worker::start(move || _ = wake.try_send(())), woken }
    }
}

impl Live {
    /// Posts a scene, and does not wait.
    pub fn post(&mut self, scene: &Scene) {
        self.worker.post(Request { is_playing: true, ..Request::new(scene.clone(), scene.canvas.size()) });
    }

    /// Posts a scene as a playing window would, and waits for its next frame.
    pub fn show(&mut self, scene: &Scene) -> Shown {
        self.post(scene);
        loop {
            self.woken.recv().unwrap();
            if let Some(frame) = self.worker.take_frame().map(Result::unwrap) {
                let width = (frame.buffer.len() as f64 / scene.canvas.size().tallness()).sqrt().round() as usize;
                self.worker.recycle(frame.buffer);
                if frame.info.request.scene == *scene {
                    return Shown { width, is_complete: frame.info.is_complete };
                }
            }
        }
    }
}
