//! What comes into the window and leaves it with no dialog: drops, the clipboard, snapshots and figures.

use std::{path::Path, sync::mpsc, time::Duration};

use egui::{Context, Rect};
use image::{ExtendedColorType::Rgba8, ImageEncoder, codecs::png::PngEncoder};

use super::{
    document::in_color,
    fresh_name::{fresh_path, fresh_path_from},
    notices::Notices,
    studio::Studio,
    tasks::Outcome,
    widgets::{form::param, preview::image_of},
};
use crate::{
    color::{Palette, is_palette_file, parse_colors, read_palette},
    error::{Error, Result},
    export::Export,
    geometry::Size,
    param::Setting,
    render::{Alpha, Renderer},
    scene::Scene,
    text_file::replace_file,
};

/// A clipboard is no place for a poster.
const LARGEST_COPY: Size = Size::new(4096, 4096);

impl Studio {
    pub fn open_file(&mut self, path: &Path) {
        if !is_palette_file(path) {
            return self.tasks.open(path);
        }
        match read_palette(path) {
            Ok(palette) => self.take_palette(self.document.scene.main_palette(), &palette),
            Err(error) => self.notices.complain(&error),
        }
    }

    pub fn take_palette(&mut self, key: &str, palette: &Palette) {
        match self.document.scene.set_value(key, &palette.write()) {
            Ok(()) => self.notices.say(format!("{} has {} new colors", param(key).label, palette.stops().len())),
            Err(error) => self.notices.complain(&error),
        }
        self.is_learning = false;
    }

    pub fn paste(&mut self, text: &str) -> Result<()> {
        // A list of "#rrggbb" would pass for a scene of nothing but comments.
        if text.contains('=') {
            let scene = Scene::from_toml(text)?;
            scene.check()?;
            self.open(scene, false);
            self.notices.say("Pasted the scene");
        } else {
            self.take_palette(self.document.scene.main_palette(), &parse_colors(text)?);
        }
        Ok(())
    }

    /// What the canvas shows, which it then shows exactly.
    fn settled_scene(&mut self) -> Scene {
        self.document.replays += 1;
        in_color(&self.document.scene.so_far())
    }

    pub fn snapshot(&mut self) -> Result<()> {
        let path;
        (path, self.snapshots) = fresh_path_from(&self.store.export_folder(), "noisefield", "png", self.snapshots + 1);
        let export = Export::new(&self.settled_scene(), path)?;
        self.tasks.export(export);
        Ok(())
    }

    pub fn copy_picture(&mut self, ctx: Context) {
        let scene = self.settled_scene();
        self.tasks.start(move |progress| {
            let full = scene.canvas.size();
            let fitted = scene.canvas.size().fitted_in(LARGEST_COPY);
            let size = if fitted.width < full.width { fitted } else { full };
            let pixels =
                Renderer::default().picture(&scene, size, size.whole(), Alpha::Straight, &|| progress.is_cancelled());
            if progress.is_cancelled() {
                return Err(Error::cancelled());
            }
            // The clipboard takes these bytes as they are, and wants them not premultiplied.
            ctx.copy_image(image_of(size, pixels));
            Ok(Outcome::Said(format!("Copied the picture, {} × {}", size.width, size.height)))
        });
    }

    /// A figure is type and lines as well as pixels, so it is taken from the screen.
    pub fn save_figure(&mut self, ctx: &Context, rect: Rect) {
        let [lesson, step] = self.learn.place();
        let path = fresh_path(&self.store.export_folder(), &format!("lesson-{}-{}", lesson + 1, step + 1), "png");
        let (sender, screenshot) = mpsc::channel();
        let scale = ctx.pixels_per_point();
        ctx.request_screenshot(move |screen| _ = sender.send(screen));
        self.notices = Notices::default();
        self.tasks.start(move |_| {
            let screen = screenshot
                .recv_timeout(Duration::from_secs(5))
                .map_err(|_| Error::system("the screen could not be read"))?;
            let figure = screen.region(&rect, Some(scale));
            let [width, height] = figure.resolution().map(|side| side as u32);
            let mut bytes = Vec::new();
            let encoded = PngEncoder::new(&mut bytes).write_image(figure.as_raw(), width, height, Rgba8);
            encoded.map_err(Error::system)?;
            replace_file(&path, &bytes)?;
            Ok(Outcome::Said(format!("Saved {}", path.display())))
        });
    }
}
