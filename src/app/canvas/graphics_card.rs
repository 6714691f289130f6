//! Has the graphics card draw previews of terrain into egui's textures.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use eframe::egui_glow::{CallbackFn, Painter};
use egui::{Context, Id, PaintCallback, Rect, TextureId, Ui};
use noisefield_engine::render::TerrainView;
use noisefield_terrain_gl::{Error, Preview};

/// A handle to the window's graphics card, which all live pictures share.
#[derive(Clone, Default)]
pub struct GraphicsCard(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    /// Whether the window has an OpenGL context. A test's window has none.
    has_context: bool,
    is_turned_off: bool,
    /// The reason why the card can't draw previews, once one has failed.
    failure: Option<Error>,
    slots: Vec<Slot>,
}

/// The preview that draws into one texture. When that texture has gone, the next one takes the preview over.
struct Slot {
    texture: TextureId,
    preview: Preview,
    /// The view that the texture holds.
    drawn: Option<TerrainView>,
}

impl GraphicsCard {
    pub fn of(ctx: &Context) -> Self {
        ctx.data_mut(|data| data.get_temp_mut_or_default::<Self>(Id::unique("graphics card")).clone())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Notes that the window is painted with OpenGL.
    pub fn connect(&self) {
        self.state().has_context = true;
    }

    /// Returns whether the user has turned the preview off.
    pub fn is_turned_off(&self) -> bool {
        self.state().is_turned_off
    }

    pub fn set_turned_off(&self, is_turned_off: bool) {
        self.state().is_turned_off = is_turned_off;
    }

    pub fn failure(&self) -> Option<Error> {
        self.state().failure.clone()
    }

    pub fn can_preview(&self) -> bool {
        let state = self.state();
        state.has_context && !state.is_turned_off && state.failure.is_none()
    }

    /// Draws a view into a texture, before any shape that is added to `ui` later is painted. The texture shows in `rect`.
    pub fn draw(&self, ui: &Ui, rect: Rect, view: TerrainView, texture: TextureId) {
        let card = self.clone();
        let ctx = ui.ctx().clone();
        let callback = CallbackFn::new(move |_, painter| {
            let mut state = card.state();
            if let Err(error) = state.draw(painter, &view, texture) {
                state.failure = Some(error);
                ctx.request_repaint();
            }
        });
        ui.painter().add(PaintCallback { rect, callback: Arc::new(callback) });
    }
}

impl State {
    fn draw(&mut self, painter: &Painter, view: &TerrainView, texture: TextureId) -> Result<(), Error> {
        let Some(target) = painter.texture(texture) else { return Ok(()) };
        let own = self.slots.iter().position(|slot| slot.texture == texture);
        let spare = || self.slots.iter().position(|slot| painter.texture(slot.texture).is_none());
        let index = own.or_else(spare).unwrap_or(self.slots.len());
        if index == self.slots.len() {
            self.slots.push(Slot { texture, preview: Preview::new(painter.gl())?, drawn: None });
        }
        let slot = &mut self.slots[index];
        if slot.texture == texture && slot.drawn.as_ref() == Some(view) {
            return Ok(());
        }
        slot.texture = texture;
        slot.drawn = Some(view.clone());
        slot.preview.draw(painter.gl(), view, target)
    }
}
