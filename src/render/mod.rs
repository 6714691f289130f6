//! From a scene to pixels: the one path for the window and for exports.

pub mod analysis;
mod patch;
mod planet;
mod sheet;
#[cfg(test)]
mod tests;
mod texture;

use rayon::prelude::*;

pub use sheet::Edits;
use sheet::Sheet;

use crate::{
    flow::{Abort, Field},
    geometry::{Region, Size},
    noise::Noise,
    scene::{Map, Mode, Scene},
};
use patch::Tile;
use planet::PlanetPainter;
use texture::TexturePainter;

/// How the colors of transparent pixels are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    /// As files want them.
    Straight,
    /// As screens want them.
    Premultiplied,
}

/// Renders one scene after another, and keeps whatever still holds from the last.
///
/// [`Self::aim`] it, [`Self::advance`] it until its ink is laid, and then [`Self::paint`].
#[derive(Default)]
pub struct Renderer {
    stage: Option<Stage>,
    sheet: Sheet,
}

/// A scene, prepared for one size.
struct Stage {
    scene: Scene,
    size: Size,
    noise: Noise,
    painter: Painter,
}

enum Painter {
    Texture(TexturePainter),
    Planet(PlanetPainter),
}

impl Renderer {
    /// Makes `region` of the scene, drawn at `size`, the picture to be painted.
    pub fn aim(&mut self, scene: &Scene, size: Size, region: Region, edits: Edits) {
        // The length of a drawing says only where it stops.
        let lasting = |scene: &Scene| {
            let mut scene = scene.timeless();
            scene.flow.steps = 0;
            scene
        };
        let kept = self.stage.take().filter(|stage| stage.size == size && lasting(&stage.scene) == lasting(scene));
        let is_edited = kept.is_none();
        let (noise, painter) = kept.map_or_else(
            || {
                let noise = scene.build_noise();
                let painter = match scene.mode() {
                    Mode::Planet => Painter::Planet(PlanetPainter::new(scene, &noise)),
                    _ => Painter::Texture(TexturePainter::new(scene)),
                };
                (noise, painter)
            },
            |stage| (stage.noise, stage.painter),
        );
        if scene.mode() == Mode::Flow && scene.export.map == Map::Color {
            self.sheet.aim(
                scene.flow_setup(noise.clone()),
                is_edited.then_some(edits),
                scene.shown_step(),
                size,
                region,
            );
        } else {
            self.sheet = Sheet::default();
        }
        self.stage = Some(Stage { scene: scene.clone(), size, noise, painter });
    }

    /// Starts a flow again if edits have bent it, so that it shows just what its scene renders.
    pub fn settle(&mut self) {
        self.sheet.settle();
    }

    /// Steps a flow toward its picture, and says whether it is there. Between steps it asks
    /// `pause`, with its progress from 0 to 1. `abort` can also cut a step short, and the next
    /// [`Self::aim`] then starts afresh.
    pub fn advance(&mut self, pause: &mut dyn FnMut(f64) -> bool, abort: Abort) -> bool {
        self.sheet.advance(pause, abort)
    }

    pub fn field(&self) -> Option<&Field> {
        self.sheet.field()
    }

    pub fn noise(&self) -> &Noise {
        &self.stage().noise
    }

    pub fn sea_level(&self) -> Option<f64> {
        match &self.stage().painter {
            Painter::Planet(planet) => Some(planet.sea_level),
            Painter::Texture(_) => None,
        }
    }

    /// Paints with another noise, until the scene next changes.
    pub fn substitute(&mut self, noise: Noise) {
        if let Some(stage) = &mut self.stage {
            stage.noise = noise;
        }
    }

    fn stage(&self) -> &Stage {
        self.stage.as_ref().expect("a renderer is aimed before it is used")
    }

    /// Fills `out` with the RGBA bytes of `region`, which lies within the one that was aimed at:
    /// its colors or, if the scene asks for them, its normals.
    pub fn paint(&self, region: Region, out: &mut [u32], alpha: Alpha, abort: Abort) {
        let stage = self.stage();
        let has_border = match &stage.painter {
            Painter::Texture(texture) => texture.needs_slopes,
            Painter::Planet(_) => true,
        };
        for_each_tile(region, out, has_border, abort, |tile| match &stage.painter {
            Painter::Texture(texture) => texture.paint(stage, self.sheet.ink(), alpha, tile),
            Painter::Planet(planet) => planet.paint(stage, alpha, tile),
        });
    }

    /// Fills `out` with the noise's values in `region`, and NaN outside a planet's outline.
    pub fn measure(&self, region: Region, out: &mut [f32], abort: Abort) {
        let stage = self.stage();
        for_each_tile(region, out, false, abort, |tile| match &stage.painter {
            Painter::Texture(_) => texture::measure(stage, tile),
            Painter::Planet(_) => planet::measure(stage, tile),
        });
    }

    /// The finished picture, all at once.
    pub fn picture(&mut self, scene: &Scene, size: Size, region: Region, alpha: Alpha, abort: Abort) -> Vec<u32> {
        self.aim(scene, size, region, Edits::Replay);
        self.advance(&mut |_| false, abort);
        let mut pixels = vec![0; region.size().area()];
        self.paint(region, &mut pixels, alpha, abort);
        pixels
    }

    /// The values behind a picture, all at once.
    pub fn values(scene: &Scene, size: Size, abort: Abort) -> Vec<f32> {
        let mut scene = scene.clone();
        let mut renderer = Self::default();
        let mut values = vec![0.0; size.area()];
        scene.export.map = Map::Height;
        renderer.aim(&scene, size, size.whole(), Edits::Replay);
        renderer.measure(size.whole(), &mut values, abort);
        values
    }
}

/// Hands bands of rows to the threads, and takes each band a tile at a time, so that a tile's values
/// are still in cache when they are colored.
fn for_each_tile<T: Send>(
    region: Region,
    out: &mut [T],
    has_border: bool,
    abort: Abort,
    work: impl Fn(Tile<T>) + Sync,
) {
    let rows = region.height.div_ceil(8 * rayon::current_num_threads()).next_multiple_of(16).min(128);
    let columns = patch::tile_width(has_border);
    out.par_chunks_mut(rows * region.width).with_max_len(1).enumerate().for_each(|(band, out)| {
        patch::with_scratch(|scratch| {
            for left in (0..region.width).step_by(columns).take_while(|_| !abort()) {
                let part = region.rows(band * rows, rows).columns(left, columns);
                work(Tile { region: part, out: &mut out[left..], stride: region.width, scratch });
            }
        });
    });
}
