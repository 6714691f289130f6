//! Pictures that a job computes: thumbnails, previews and figures.

use std::sync::Arc;

use egui::{Color32, Rect, TextureHandle, TextureOptions, Ui, emath::GuiRounding, pos2, vec2};

use crate::{
    app::pixels::Pixels,
    geometry::{Region, Size},
    jobs::{Jobs, Latest},
    plan::{Plan, Subject},
    platform::Work,
    progress::{Abort, Progress},
    render::{Alpha, Edits, Renderer},
    scene::Scene,
    wire::{Kept, Wire},
};

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

pub fn rendered(plan: &Plan, size: Size, abort: Abort) -> Pixels {
    let pixels = Renderer::default().picture(plan, size, size.whole(), Alpha::Premultiplied, abort);
    Pixels::of(size, bytemuck::cast_vec(pixels))
}

pub fn pixels_in(ui: &Ui, rect: Rect) -> Size {
    let most = ui.input(|input| input.max_texture_side);
    let side = |points: f32| ((points * ui.pixels_per_point()).round() as usize).clamp(1, most);
    Size::new(side(rect.width()), side(rect.height()))
}

/// The largest rectangle of a picture's shape in the middle of `room`, on whole pixels of the screen.
pub fn fitted(ui: &Ui, shape: Size, room: Rect) -> Rect {
    let size = shape.fitted_in(pixels_in(ui, room));
    let scale = ui.pixels_per_point();
    let size = vec2(size.width as f32, size.height as f32) / scale;
    Rect::from_min_size((room.center() - size / 2.0).round_to_pixels(scale), size)
}

pub struct Preview<K> {
    latest: Latest<K, Pixels>,
    uploaded: Option<(Pixels, TextureHandle)>,
    options: TextureOptions,
}

impl<K> Default for Preview<K> {
    fn default() -> Self {
        Self { latest: Latest::default(), uploaded: None, options: TextureOptions::LINEAR }
    }
}

impl<K: Clone + PartialEq + Wire> Preview<K> {
    /// Shows its pixels as squares when it is enlarged.
    pub fn blocky() -> Self {
        Self { options: TextureOptions::NEAREST, ..Self::default() }
    }

    /// Paints the newest picture that is ready.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, key: &K, compute: Work<K, Pixels>) {
        if let Some(image) = self.latest.get(jobs, key, compute)
            && !self.uploaded.as_ref().is_some_and(|(uploaded, _)| Arc::ptr_eq(&uploaded.0, &image.0))
        {
            self.uploaded = Some((image.clone(), ui.ctx().load_texture("picture", image.0.clone(), self.options)));
        }
        match &self.uploaded {
            Some((_, texture)) => ui.painter().image(texture.id(), rect, WHOLE_TEXTURE, Color32::WHITE),
            None => ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color),
        };
    }
}

pub type ScenePreview = Preview<(Subject, Size)>;

impl ScenePreview {
    /// At the screen's resolution.
    pub fn paint_subject(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, subject: Subject) {
        self.paint_at_size(ui, rect, jobs, subject, pixels_in(ui, rect));
    }

    pub fn paint_at_size(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, subject: Subject, size: Size) {
        self.paint(ui, rect, jobs, &(subject, size), |(subject, size), progress| {
            rendered(&subject.plan, *size, &progress.abort())
        });
    }

    /// Gives the part of `room` that it took.
    pub fn paint_scene(&mut self, ui: &Ui, room: Rect, jobs: &Jobs, scene: &Scene) -> Rect {
        let rect = fitted(ui, scene.canvas.size(), room);
        self.paint_subject(ui, rect, jobs, Subject::finished(scene));
        rect
    }
}

type Still = (Kept<Renderer>, Subject, Size, Region);

/// For a scene that plays. Its renderer lives on, so that a flow only takes the steps between two pictures.
#[derive(Default)]
pub struct MovingPreview {
    preview: Preview<Still>,
    renderer: Kept<Renderer>,
}

impl MovingPreview {
    pub fn blocky() -> Self {
        Self { preview: Preview::blocky(), ..Self::default() }
    }

    /// Shows `region` of the subject as it is drawn at `size`.
    pub fn paint(&mut self, ui: &Ui, rect: Rect, jobs: &Jobs, subject: Subject, size: Size, region: Region) {
        self.preview.paint(ui, rect, jobs, &(self.renderer.clone(), subject, size, region), Self::render);
    }

    fn render((renderer, Subject { plan, .. }, size, region): &Still, progress: &Progress) -> Pixels {
        let abort = &progress.abort();
        let mut renderer = renderer.lock();
        let mut pixels = vec![0; region.size().area()];
        if renderer.bake(plan, *size, abort) {
            renderer.prepare(plan, *size, *region, Edits::Replay);
            // Stopping between steps keeps them for the next picture.
            renderer.advance(&mut |_| abort(), &|| false);
            renderer.paint(*region, &mut pixels, Alpha::Premultiplied, abort);
        }
        Pixels::of(region.size(), bytemuck::cast_vec(pixels))
    }
}

/// What shows through transparent paper.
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
