//! What the benchmarks need from inside. No part of the API.
#![allow(missing_docs, clippy::must_use_candidate, clippy::missing_panics_doc)]

use std::sync::{Arc, mpsc};

pub use crate::simd::{levels, pool_at};
use crate::{
    flow::{InkLayer, Particles, Pen, Stroke, draw_plainly},
    geometry::Size,
    hash::{mix, unit},
    render::{Alpha, Edits, Renderer},
    scene::Scene,
    worker::{Request, Surface, Worker},
};

/// The renderer that the window uses, with buffers that it keeps.
#[derive(Default)]
pub struct Frames {
    renderer: Renderer,
    pub values: Vec<f32>,
    pub pixels: Vec<u32>,
}

impl Frames {
    fn aim(&mut self, scene: &Scene) -> Size {
        let size = scene.canvas.size();
        self.renderer.aim(scene, size, size.whole(), Edits::Bend);
        self.renderer.advance(&mut |_| false, &|| false);
        size
    }

    pub fn measure(&mut self, scene: &Scene) {
        let size = self.aim(scene);
        self.values.resize(size.area(), 0.0);
        self.renderer.measure(size.whole(), &mut self.values, &|| false);
    }

    pub fn paint(&mut self, scene: &Scene) {
        let size = self.aim(scene);
        self.pixels.resize(size.area(), 0);
        self.renderer.paint(size.whole(), &mut self.pixels, Alpha::Premultiplied, &|| false);
    }
}

/// The same particles twice: for the fast stepper, and for a plain loop.
pub struct Swarms {
    fast: Particles,
    ink: InkLayer,
    /// Each plain particle's place and heading.
    plain: Vec<([f64; 2], [f32; 2])>,
    pixels: Vec<[f32; 4]>,
    size: Size,
}

impl Swarms {
    pub fn new(scene: &Scene) -> Self {
        let setup = scene.flow_setup(scene.build_noise());
        let size = scene.canvas.size();
        let mut ink = InkLayer::default();
        ink.cover(size.whole());
        ink.wipe();
        ink.set_pen(&setup, size);
        let fast = Particles::new(setup, 0);
        Self {
            plain: fast.places().map(|place| (place, [0.0; 2])).collect(),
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
        let setup = self.fast.field().setup();
        let settings = &setup.settings;
        let canvas = setup.viewport.canvas_extent();
        let scale = self.size.width as f64 / canvas[0];
        let pen = Pen { width: (settings.width * scale) as f32, alpha: settings.alpha as f32 };
        let [r, g, b] = settings.ink.color_at(0.0).levels();
        for (place, before) in &mut self.plain {
            let next = field.moved(*place);
            let heading = [0, 1].map(|axis| ((next[axis] - place[axis]) / settings.speed) as f32);
            let [from, to] = [*place, next].map(|point| point.map(|part| (part * scale) as f32));
            draw_plainly(
                &mut self.pixels,
                self.size,
                &Stroke { from, to, before: *before, heading, shade: 0.0 },
                pen,
                [r, g, b, 1.0],
            );
            let is_inside = (0..2).all(|axis| (0.0..canvas[axis]).contains(&next[axis]));
            let elsewhere = || [0, 1].map(|axis| unit(mix(next[axis].to_bits() as u32)) * canvas[axis]);
            (*place, *before) = if is_inside { (next, heading) } else { (elsewhere(), [0.0; 2]) };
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
        Self { worker: Worker::start(Arc::new(move || _ = wake.try_send(()))), woken }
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
                let width = (frame.surface.len() as f64 / scene.canvas.size().tallness()).sqrt().round() as usize;
                self.worker.recycle(frame.surface);
                if frame.facts.request.scene == *scene {
                    return Shown { width, is_complete: frame.facts.is_complete };
                }
            }
        }
    }
}

impl Surface for Vec<u32> {
    fn new(size: Size) -> Self {
        vec![0; size.area()]
    }

    fn pixels(&mut self, size: Size) -> Option<&mut [u32]> {
        (self.len() == size.area()).then_some(self)
    }
}
