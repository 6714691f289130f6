//! Puts pictures, drawings and type into a scene's layers.

use std::path::Path;

use super::{Named, Scene};
use crate::{
    error::{Error, Result, excerpt},
    hash::mix,
    media::{self, Artwork, Font, TextSetting},
    param::{Rule, Table, Value},
    stack::{Blend, Kind, Layer, SIZE},
};

impl Layer {
    /// Of all that its text is set from, but the font. It is never 0.
    fn text_stamp(&self) -> u32 {
        let bytes = self.text.bytes().chain([self.align as u8]).chain(self.leading.to_le_bytes());
        bytes.fold(1, |stamp: u32, byte| mix(stamp.wrapping_add(byte.into()))).max(1)
    }

    /// Whether its path is not yet, or no longer, that of its text.
    pub fn needs_setting(&self) -> bool {
        let is_stale = self.path_stamp != 0 && self.path_stamp != self.text_stamp();
        self.kind == Kind::Text && (is_stale || self.path.data().is_empty() && !self.text.trim().is_empty())
    }

    /// Whether setting its text again in a font would give the outlines that it has.
    pub fn is_set_in(&self, font: &Font) -> bool {
        let mut again = self.clone();
        again.set_in(font).is_ok() && again.path == self.path
    }

    pub fn set_in(&mut self, font: &Font) -> Result<()> {
        let alignment = f64::from(self.align as u8) / 2.0;
        self.path = font.set(&TextSetting { text: &self.text, alignment, leading: self.leading })?;
        self.path_stamp = self.text_stamp();
        Ok(())
    }

    pub fn take_artwork(&mut self, artwork: Artwork) {
        match artwork {
            Artwork::Picture(image) => (self.kind, self.image) = (Kind::Image, image),
            Artwork::Drawing(outline) => (self.kind, self.path) = (Kind::Path, outline),
        }
    }
}

impl Scene {
    /// Copies a PNG, JPEG, WebP or TIFF picture, or the silhouette of an SVG, into a layer. If there is no such
    /// layer, one is added that fills the canvas and has the blend `none`.
    ///
    /// Gives a remark if the picture had to be shrunk, or part of the drawing left out.
    ///
    /// # Errors
    /// If the file can't be read or has over 200 megapixels, or the layer can't be added.
    pub fn set_image(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<Option<String>> {
        let imported = media::import(path.as_ref())?;
        let place = if let Ok(Named::Layer(place @ 1..)) = self.output(layer) {
            place
        } else {
            let size = self.canvas_extent().to_array().map(|side| SIZE.clamp(side));
            self.add_layer(Layer { name: layer.trim().into(), blend: Blend::None, size, ..Layer::default() })?
        };
        self.layers[place - 1].take_artwork(imported.artwork);
        Ok(imported.note)
    }

    /// Sets a text layer in a TrueType or OpenType font. The scene keeps the outlines and not the font, so call
    /// this after any change to the text.
    ///
    /// # Errors
    /// If there is no such text layer, the file is no font, or the font lacks a letter.
    pub fn set_font(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<()> {
        let font = Font::open(path.as_ref())?;
        match self.output(layer)? {
            Named::Layer(place @ 1..) if self.layers[place - 1].kind == Kind::Text => {
                self.layers[place - 1].set_in(&font).map_err(|error| error.in_file(path.as_ref()))
            }
            _ => Err(Error::invalid(format!("the layer \"{}\" is not of the kind \"text\"", excerpt(layer)))),
        }
    }

    /// On top. Gives its place.
    pub(crate) fn add_layer(&mut self, layer: Layer) -> Result<usize> {
        if !Rule::Name.admits(&Value::Text(layer.name.clone()))
            || !layer.name.is_empty() && self.free_name(&layer.name) != layer.name
        {
            let allowed = Rule::Name.allowed();
            return Err(Error::invalid(format!(
                "\"{}\" can't name a new layer: it must be {allowed}, and not reserved",
                excerpt(&layer.name)
            )));
        }
        let place = self.layers.len() + 1;
        self.layers.set_length(place).map_err(|most| Error::invalid(format!("a scene can have {most} layers")))?;
        self.layers[place - 1] = layer;
        Ok(place)
    }

    /// Names the texts that have lost a font of the user's since an earlier scene.
    pub(crate) fn lost_fonts(&self, earlier: &Self) -> impl Iterator<Item = String> {
        let has_lost = |(old, new): (&Layer, &Layer)| {
            old.kind == Kind::Text
                && old.path != new.path
                && !old.is_set_in(Font::builtin())
                && new.is_set_in(Font::builtin())
        };
        (1..)
            .zip(earlier.layers.iter().zip(&self.layers))
            .filter(move |(_, layers)| has_lost(*layers))
            .map(|(place, _)| self.name_of(place))
    }

    /// Sets in our own typeface each text that has changed. One with a letter that this lacks is left for a
    /// font that has it, and [`Self::check`] refuses it until then.
    pub(crate) fn set_changed_texts(&mut self) {
        for layer in self.layers.iter_mut().filter(|layer| layer.needs_setting()) {
            _ = layer.set_in(Font::builtin());
        }
    }

    pub(super) fn check_texts(&self) -> Result<()> {
        let mut unset = (1..).zip(&self.layers).filter(|(_, layer)| layer.needs_setting());
        unset.try_for_each(|(place, layer)| {
            layer
                .clone()
                .set_in(Font::builtin())
                .map_err(|error| error.at(format_args!("layers.{}.text", self.name_of(place))))
        })
    }

    pub(crate) fn has_images(&self) -> bool {
        self.layers.iter().any(|layer| layer.image.size().is_some())
    }
}
