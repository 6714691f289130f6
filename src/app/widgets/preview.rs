//! Pictures that background jobs compute: thumbnails, previews and figures.

use std::sync::Arc;

use egui::{Color32, Rect, TextureHandle, TextureOptions, Ui, emath::GuiRounding, pos2, vec2};
use noisefield_engine::{
    base::{
        geometry::{Region, Size},
        platform::{
            Work,
            wire::{Wire, WorkerState},
        },
        progress::{Abort, Progress},
    },
    plan::{Plan, Subject},
    render::{Alpha, OnEdit, Renderer},
    scene::Scene,
    work::jobs::{Jobs, Latest},
};

use super::staleness::Staleness;
use crate::app::canvas::pixels::Pixels;

/// The texture coordinates that cover an entire texture.
pub const FULL_TEXTURE_UV: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

/// Renders the entire picture of a plan with a new renderer.
pub fn render_pixels(plan: &Plan, size: Size, abort: Abort) -> Pixels {
    let pixels = Renderer::default().picture(plan, size, size.full_region(), Alpha::Premultiplied, abort);
    Pixels::from_colors(size, bytemuck::cast_vec(pixels))
}

/// Returns the size of `rect` in physical pixels, limited to the largest texture that the GPU takes.
pub fn pixels_in(ui: &Ui, rect: Rect) -> Size {
    let max_side = ui.input(|input| input.max_texture_side);
    let side = |points: f32| ((points * ui.pixels_per_point()).round() as usize).clamp(1, max_side);
    Size::new(side(rect.width()), side(rect.height()))
}

/// Returns the largest rectangle with the aspect ratio of `shape` that fits in `room`. It is centered, and aligned to
/// the screen's pixels.
pub fn fitted(ui: &Ui, shape: Size, room: Rect) -> Rect {
    let size = shape.fitted_in(pixels_in(ui, room));
    let scale = ui.pixels_per_point();
    let size = vec2(size.width as f32, size.height as f32) / scale;
    Rect::from_min_size((room.center() - size / 2.0).round_to_pixels(scale), size)
}

/// A picture that a background job computes from a key of type `K`, and computes again when the key changes.
pub struct Preview<K> {
    latest: Latest<K, Pixels>,
    /// The pixels that were last sent to the GPU, and their texture.
    uploaded: Option<(Pixels, TextureHandle)>,
    options: TextureOptions,
    staleness: Staleness,
}

impl<K> Default for Preview<K> {
    fn default() -> Self {
        Self {
            latest: Latest::default(),
            uploaded: None,
            options: TextureOptions::LINEAR,
            staleness: Staleness::default(),
        }
    }
}

impl<K: Clone + PartialEq + Wire> Preview<K> {
    /// Returns a preview that shows its pixels as sharp squares when it is enlarged.
    pub fn blocky() -> Self {
        Self { options: TextureOptions::NEAREST, ..Self::default() }
    }

    /// Requests the picture for `key`, and paints the newest picture that is ready, or a placeholder if there is none.
    /// The picture of an earlier key is dimmed.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, key: &K, compute: Work<K, Pixels>) {
        self.paint_undimmed(ui, rect, jobs, key, compute);
        self.staleness.veil(ui, rect, self.uploaded.is_some() && !self.latest.is_for(key));
    }

    fn paint_undimmed(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, key: &K, compute: Work<K, Pixels>) {
        if let Some(image) = self.latest.get(jobs, key, compute)
            && !self.uploaded.as_ref().is_some_and(|(uploaded, _)| Arc::ptr_eq(&uploaded.0, &image.0))
        {
            self.uploaded = Some((image.clone(), ui.ctx().load_texture("picture", image.0.clone(), self.options)));
            self.staleness = Staleness::default();
        }
        match &self.uploaded {
            Some((_, texture)) => ui.painter().image(texture.id(), rect, FULL_TEXTURE_UV, Color32::WHITE),
            None => ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color),
        };
    }
}

/// A preview of a scene, rendered at a given size.
pub type ScenePreview = Preview<(Subject, Size)>;

impl ScenePreview {
    /// Paints the subject in `rect`, rendered at the screen's resolution.
    pub fn paint_subject(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, subject: Subject) {
        self.paint_at_size(ui, rect, jobs, subject, pixels_in(ui, rect));
    }

    /// Paints the subject, rendered at `size` and stretched to fill `rect`.
    pub fn paint_at_size(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, subject: Subject, size: Size) {
        self.paint(ui, rect, jobs, &(subject, size), |(subject, size), progress| {
            render_pixels(&subject.plan, *size, &progress.abort())
        });
    }

    /// Paints the scene's finished picture as large as fits in `room`. Returns the rectangle that it covers.
    pub fn paint_scene(&mut self, ui: &Ui, room: Rect, jobs: &Jobs, scene: &Scene) -> Rect {
        let rect = fitted(ui, scene.canvas.drawing_size(), room);
        self.paint_subject(ui, rect, jobs, Subject::finished(scene));
        rect
    }
}

/// Everything that a job needs to render one picture of a [`MovingPreview`].
type FrameRequest = (WorkerState<Renderer>, Subject, Size, Region);

/// A preview of a scene that is playing. It keeps its renderer between pictures, so a flow only has to simulate the
/// steps since the previous picture. Its picture always lags a little, so it is never dimmed.
#[derive(Default)]
pub struct MovingPreview {
    preview: Preview<FrameRequest>,
    renderer: WorkerState<Renderer>,
}

impl MovingPreview {
    /// Returns a preview that shows its pixels as sharp squares when it is enlarged.
    pub fn blocky() -> Self {
        Self { preview: Preview::blocky(), ..Self::default() }
    }

    /// Paints `region` of the subject's picture, where the entire picture is rendered at `size`.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, subject: Subject, size: Size, region: Region) {
        self.preview.paint_undimmed(ui, rect, jobs, &(self.renderer.clone(), subject, size, region), Self::render);
    }

    fn render((renderer, Subject { plan, .. }, size, region): &FrameRequest, progress: &Progress) -> Pixels {
        let abort = &progress.abort();
        let mut renderer = renderer.lock();
        let mut pixels = vec![0; region.size().area()];
        if renderer.bake(plan, *size, abort) {
            renderer.prepare(plan, *size, *region, OnEdit::Replay);
            // A canceled job stops only between steps, so that the next picture can reuse the finished steps.
            renderer.advance(&mut |_| abort(), &|| false);
            renderer.paint(*region, &mut pixels, Alpha::Premultiplied, abort);
        }
        Pixels::from_colors(region.size(), bytemuck::cast_vec(pixels))
    }
}

/// Paints the checkerboard that shows through the transparent parts of a picture.
pub fn paint_checkers(ui: &Ui, rect: Rect) {
    const SIDE: f32 = 16.0;
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 0, Color32::from_gray(120));
    for row in 0..=(rect.height() / SIDE) as usize {
        for column in (row % 2..=(rect.width() / SIDE) as usize).step_by(2) {
            let corner = rect.min + vec2(column as f32, row as f32) * SIDE;
            painter.rect_filled(Rect::from_min_size(corner, vec2(SIDE, SIDE)), 0, Color32::from_gray(140));
        }
    }
}
