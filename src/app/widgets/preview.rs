//! Pictures that a chore computes: thumbnails, previews and figures.

use std::sync::Arc;

use egui::{Color32, ColorImage, Rect, TextureHandle, TextureOptions, Ui, emath::GuiRounding, pos2, vec2};

use crate::{
    flow::Abort,
    geometry::{Region, Size},
    render::{Alpha, Renderer},
    scene::Scene,
    worker::{Chores, Latest},
};

pub const WHOLE_TEXTURE: Rect = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));

pub fn image_of(size: Size, pixels: Vec<u32>) -> ColorImage {
    ColorImage::new([size.width, size.height], bytemuck::cast_vec(pixels))
}

pub fn rendered(scene: &Scene, size: Size, region: Region, abort: Abort) -> ColorImage {
    image_of(region.size(), Renderer::default().picture(scene, size, region, Alpha::Premultiplied, abort))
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
    latest: Latest<K, Arc<ColorImage>>,
    uploaded: Option<(Arc<ColorImage>, TextureHandle)>,
    options: TextureOptions,
}

impl<K> Default for Preview<K> {
    fn default() -> Self {
        Self { latest: Latest::default(), uploaded: None, options: TextureOptions::LINEAR }
    }
}

impl<K: Clone + PartialEq + Send + 'static> Preview<K> {
    /// Shows its pixels as squares when it is enlarged.
    pub fn blocky() -> Self {
        Self { options: TextureOptions::NEAREST, ..Self::default() }
    }

    /// Paints the newest picture that is ready.
    pub fn paint(
        &mut self,
        ui: &Ui,
        rect: Rect,
        chores: &Chores,
        key: &K,
        compute: impl FnOnce(&K, Abort) -> ColorImage + Send + 'static,
    ) {
        if let Some(image) = self.latest.get(chores, key, |key, abort| Arc::new(compute(key, abort)))
            && !self.uploaded.as_ref().is_some_and(|(uploaded, _)| Arc::ptr_eq(uploaded, image))
        {
            self.uploaded = Some((image.clone(), ui.ctx().load_texture("picture", image.clone(), self.options)));
        }
        match &self.uploaded {
            Some((_, texture)) => ui.painter().image(texture.id(), rect, WHOLE_TEXTURE, Color32::WHITE),
            None => ui.painter().rect_filled(rect, 0, ui.visuals().faint_bg_color),
        };
    }
}

pub type ScenePreview = Preview<(Scene, Size)>;

impl ScenePreview {
    /// Gives the part of `room` that it took.
    pub fn paint_scene(&mut self, ui: &Ui, room: Rect, chores: &Chores, scene: &Scene) -> Rect {
        let rect = fitted(ui, scene.canvas.size(), room);
        self.paint_at_size(ui, rect, chores, scene, pixels_in(ui, rect));
        rect
    }

    pub fn paint_at_size(&mut self, ui: &Ui, rect: Rect, chores: &Chores, scene: &Scene, size: Size) {
        self.paint(ui, rect, chores, &(scene.clone(), size), |(scene, size), abort| {
            rendered(scene, *size, size.whole(), abort)
        });
    }
}
