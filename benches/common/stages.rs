//! The stages of the engine that the benchmarks time, each set up as the window sets it up.

use std::sync::mpsc;

use glam::{DVec2, Vec2};
use noisefield_engine::{
    base::{
        geometry::Size,
        hash::{mix, unit},
    },
    model::flow::{Field, FlowPlan, InkLayer, Particles, Pen, Stroke, draw_plainly},
    plan::{self, Plan},
    render::{Alpha, OnEdit, Renderer},
    scene::Scene,
    work::live::{LiveWorker, Request},
};

/// A renderer with its output buffers. By default it computes the values of every frame afresh.
#[derive(Default)]
pub struct Frames {
    renderer: Renderer,
    pub values: Vec<f32>,
    pub pixels: Vec<u32>,
}

impl Frames {
    /// Creates one that caches values between frames, as the window does.
    pub fn keeping_values() -> Self {
        Self { renderer: Renderer::caching_values(), ..Self::default() }
    }

    fn prepare(&mut self, plan: &Plan, size: Size) {
        self.renderer.prepare(plan, size, size.full_region(), OnEdit::Bend);
        self.renderer.advance(&mut |_| false, &|| false);
    }

    pub fn measure(&mut self, scene: &Scene) {
        let size = scene.canvas.size();
        self.prepare(&Plan::of(scene), size);
        self.values.resize(size.area(), 0.0);
        self.renderer.measure(size.full_region(), &mut self.values, &|| false);
    }

    pub fn paint(&mut self, scene: &Scene) {
        let size = scene.canvas.size();
        self.prepare(&Plan::of(scene), size);
        self.pixels.resize(size.area(), 0);
        self.renderer.paint(size.full_region(), &mut self.pixels, Alpha::Premultiplied, &|| false);
    }
}

/// The same particles twice: for the fast stepper, and for a plain loop.
pub struct Swarms {
    fast: Particles,
    ink: InkLayer,
    /// The position and heading of each particle of the plain loop.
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
        ink.cover(size.full_region());
        ink.wipe();
        ink.set_pen(&plan, size);
        ink.set_inks(&plan.ink.inks(None));
        let field = Field::new(Plan::of(scene).source.build(), plan.field.clone(), 0);
        let fast = Particles::new(field, plan::flow::trails(scene), 0);
        Self {
            plain: fast.places().map(|position| (position, Vec2::ZERO)).collect(),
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
        for (position, before) in &mut self.plain {
            let next = field.moved(*position);
            let heading = ((next - *position) / self.plan.field.speed).as_vec2();
            let [from, to] = [*position, next].map(|point| (point * scale).as_vec2().into());
            let stroke =
                Stroke { from, to, before: (*before).into(), heading: heading.into(), shade: 0.0, widths: [1.0; 2] };
            draw_plainly(&mut self.pixels, self.size, &stroke, pen, [r, g, b, 1.0]);
            let is_inside = (next.cmpge(DVec2::ZERO) & next.cmplt(canvas)).all();
            let elsewhere = || next.map(|part| unit(mix(part.to_bits() as u32))) * canvas;
            (*position, *before) = if is_inside { (next, heading) } else { (elsewhere(), Vec2::ZERO) };
        }
    }
}

/// The window's worker, without the window.
pub struct Live {
    worker: LiveWorker<Vec<u32>>,
    woken: mpsc::Receiver<()>,
    /// The pixels of the last frame that was shown.
    pub pixels: Vec<u32>,
}

/// The width of a frame from the worker, and whether it is complete.
pub struct FrameStatus {
    pub width: usize,
    pub is_complete: bool,
}

impl Default for Live {
    fn default() -> Self {
        let (wake, woken) = mpsc::sync_channel(1);
        Self { worker: LiveWorker::start(move || _ = wake.try_send(())), woken, pixels: Vec::new() }
    }
}

impl Live {
    /// Returns the size of the last frame, whose shape is nearly that of `full_size`.
    pub fn size(&self, full_size: Size) -> Size {
        let area = self.pixels.len();
        let width = (area as f64 / full_size.height_over_width()).sqrt() as usize;
        let sizes = (width.saturating_sub(2).max(1)..width + 4).map(|width| Size::new(width, area / width));
        sizes.into_iter().find(|size| size.area() == area).expect("the frame has that shape")
    }

    /// Posts a scene, and does not wait.
    pub fn post(&mut self, scene: &Scene) {
        self.worker.post(Request { is_playing: true, ..Request::new(scene.clone(), scene.canvas.size()) });
    }

    /// Posts a scene as a playing window would, and waits for its next frame.
    pub fn show(&mut self, scene: &Scene) -> FrameStatus {
        self.post(scene);
        loop {
            self.woken.recv().unwrap();
            if let Some(frame) = self.worker.take_frame().map(Result::unwrap) {
                self.worker.recycle(std::mem::replace(&mut self.pixels, frame.buffer));
                if frame.info.request.scene == *scene {
                    let width = self.size(scene.canvas.size()).width;
                    return FrameStatus { width, is_complete: frame.info.is_complete };
                }
            }
        }
    }
}
