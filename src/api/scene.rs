//! Scenes, and the pictures that are rendered from them.

use std::path::Path;

use noisefield_engine::{sampling, scene};

use super::Error;

/// Everything that a picture depends on.
///
/// A scene has the same keys as a scene file. `docs/scenes.md` lists them.
///
/// ```
/// use noisefield::Scene;
///
/// let mut scene = Scene::preset("clouds")?;
/// scene.set("noise.seed", "7")?;
/// assert_eq!(scene.get("noise.seed")?, "7");
/// assert_eq!(Scene::from_toml(&scene.to_toml())?, scene);
/// # Ok::<(), noisefield::Error>(())
/// ```
#[derive(Clone, Default, PartialEq)]
pub struct Scene(pub(super) scene::Scene);

impl Scene {
    /// Returns the built-in scene with this name.
    ///
    /// # Errors
    /// Fails if [`Scene::preset_names`] has no such name.
    pub fn preset(name: &str) -> Result<Self, Error> {
        scene::Scene::preset(name).map(Self).map_err(Error)
    }

    /// Returns the names of the built-in scenes.
    pub fn preset_names() -> impl Iterator<Item = &'static str> {
        scene::Scene::preset_names()
    }

    /// Reads a scene file's text. Keys that it leaves out have their defaults.
    ///
    /// # Errors
    /// Fails if the text is not TOML, is over 64 MB, comes from a newer version, or has a key or a value that is
    /// not allowed. The message names the line.
    pub fn from_toml(text: &str) -> Result<Self, Error> {
        scene::Scene::from_toml(text).map(Self).map_err(Error)
    }

    /// Returns the scene as a scene file's text. It has every key, except those of layers, forces and tracks that have
    /// their defaults.
    #[must_use]
    pub fn to_toml(&self) -> String {
        self.0.to_toml()
    }

    /// Opens a scene file, or the scene inside a `.png` or `.apng` that was exported from one.
    ///
    /// # Errors
    /// Fails if the file can't be read, is truncated, or holds no valid scene.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        scene::Scene::open(path).map(Self).map_err(Error)
    }

    /// Writes the scene as TOML. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// Fails if the file is read-only, or can't be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        self.0.save(path).map_err(Error)
    }

    /// Sets one key to a TOML value. A bare word is taken as a string.
    ///
    /// A layer is addressed by its name or by its number from 0, as in `layers.coast.amount`. Setting the `kind` of a
    /// layer that does not exist adds it on top. Forces and tracks are addressed by number. Setting the `kind` of the
    /// next force, or the `key` of the next track, adds it.
    ///
    /// # Errors
    /// Fails if the key is unknown, or does not take the value. The scene is then unchanged.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), Error> {
        self.0.set(key, value).map_err(Error)
    }

    /// Returns one key's value, as TOML.
    ///
    /// # Errors
    /// Fails if the key is unknown.
    pub fn get(&self, key: &str) -> Result<String, Error> {
        self.0.get(key).map_err(Error)
    }

    /// Copies a PNG, JPEG, WebP or TIFF picture, the heights of a RAW, R16, EXR or NPY file, or the silhouette of an
    /// SVG into a layer. If there is no such layer, one is added that fills the canvas and has the blend `none`.
    ///
    /// Returns a remark if the picture had to be shrunk or stretched, or part of the drawing was left out.
    ///
    /// # Errors
    /// Fails if the file can't be read or has over 200 megapixels, or the layer can't be added.
    pub fn set_image(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<Option<String>, Error> {
        self.0.set_image(layer, path).map_err(Error)
    }

    /// Typesets a text layer in a TrueType or OpenType font. The scene keeps the outlines and not the font, so call
    /// this after any change to the text.
    ///
    /// # Errors
    /// Fails if there is no such text layer, the file is not a font, or the font lacks a letter.
    pub fn set_font(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<(), Error> {
        self.0.set_font(layer, path).map_err(Error)
    }

    /// Checks that the scene can be drawn. Keys are set one at a time, so a scene may pass through states that can't.
    ///
    /// # Errors
    /// Fails if values that are each allowed don't go together, such as a flat basis on a planet, or a mask that names
    /// no layer.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check().map_err(Error)
    }

    /// Renders the scene at its canvas's size: its normals or its albedo if `export.map` asks for them, and otherwise
    /// its colors. [`Self::render_values`] gives heights. An [`Export`](crate::Export) can be cancelled, and can write
    /// a series.
    ///
    /// # Errors
    /// Fails if the scene's values don't go together, or it has more pixels than 8192 by 8192. An
    /// [`Export`](crate::Export) can be larger.
    pub fn render(&self) -> Result<Picture, Error> {
        let pixels = sampling::pixels_of(&self.0).map_err(Error)?;
        Ok(Picture { width: self.0.canvas.width, pixels })
    }

    /// Computes the value at each pixel, or that of the layer that `export.map` names, row by row from the top. The
    /// value is NaN outside a planet's outline.
    ///
    /// # Errors
    /// Fails when [`Self::render`] does.
    pub fn render_values(&self) -> Result<Vec<f32>, Error> {
        sampling::values_of(&self.0).map_err(Error)
    }
}

/// Rendered pixels.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Picture {
    width: usize,
    pixels: Vec<u32>,
}

impl Picture {
    /// Returns the width in pixels.
    #[must_use]
    pub fn width(&self) -> usize {
        self.width
    }

    /// Returns the height in pixels.
    #[must_use]
    pub fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    /// Returns four bytes for each pixel, row by row from the top: sRGB, and alpha that is not premultiplied.
    #[must_use]
    pub fn rgba(&self) -> &[u8] {
        bytemuck::cast_slice(&self.pixels)
    }
}
