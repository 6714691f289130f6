//! Puts pictures, drawings and text into a scene's layers.

use std::path::Path;

use super::{Named, Scene};
use crate::{
    base::{
        error::{Error, Result, excerpt},
        hash::mix,
    },
    model::stack::{Blend, Kind, Layer, LayerId, SIZE},
    values::{
        media::{self, Allocation, Artwork, Font, TextSetting},
        param::{Rule, Table, Value},
    },
};

impl Layer {
    /// Returns a hash of everything that the text's outlines depend on, except the font. It is never 0.
    fn text_stamp(&self) -> u32 {
        let bytes = self.text.bytes().chain([self.align as u8]).chain(self.leading.to_le_bytes());
        bytes.fold(1, |stamp: u32, byte| mix(stamp.wrapping_add(byte.into()))).max(1)
    }

    /// Returns whether this is a text layer whose path is missing, or was made from other text settings.
    pub fn needs_typesetting(&self) -> bool {
        let is_stale = self.path_stamp != 0 && self.path_stamp != self.text_stamp();
        self.kind == Kind::Text && (is_stale || self.path.data().is_empty() && !self.text.trim().is_empty())
    }

    /// Returns whether typesetting the text in a font would give the outlines that the layer has.
    pub fn is_typeset_in(&self, font: &Font) -> bool {
        let mut copy = self.clone();
        let result = copy.typeset_in(font);
        result.is_ok() && copy.path == self.path
    }

    /// Replaces the layer's path with the outlines of its text in a font.
    pub fn typeset_in(&mut self, font: &Font) -> Result<()> {
        let alignment = f64::from(self.align as u8) / 2.0;
        self.path = font.set(&TextSetting { text: &self.text, alignment, leading: self.leading })?;
        self.path_stamp = self.text_stamp();
        Ok(())
    }

    /// Puts a picture or a drawing into the layer, and changes the layer's kind to match.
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
    /// Returns a remark if the picture had to be shrunk, or part of the drawing was left out.
    pub fn set_image(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<Option<String>> {
        let imported = media::import(path.as_ref())?;
        let layer_id = if let Ok(Named::Layer(layer_id)) = self.output(layer)
            && layer_id != LayerId::NOISE
        {
            layer_id
        } else {
            let size = self.canvas_extent().to_array().map(|side| SIZE.clamp(side));
            self.add_layer(Layer { name: layer.trim().into(), blend: Blend::None, size, ..Layer::default() })?
        };
        self.layer_mut(layer_id).expect("the layer was found or added").take_artwork(imported.artwork);
        Ok(imported.note)
    }

    /// Typesets a text layer in a TrueType or OpenType font. The scene keeps the outlines and not the font, so call
    /// this after any change to the text.
    pub fn set_font(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<()> {
        let font = Font::open(path.as_ref())?;
        let found = if let Named::Layer(layer_id) = self.output(layer)? { self.layer_mut(layer_id) } else { None };
        match found {
            Some(found) if found.kind == Kind::Text => {
                found.typeset_in(&font).map_err(|error| error.in_file(path.as_ref()))
            }
            _ => Err(Error::invalid(format!("the layer \"{}\" is not of the kind \"text\"", excerpt(layer)))),
        }
    }

    /// Adds a layer on top of the stack, and returns its id.
    pub fn add_layer(&mut self, layer: Layer) -> Result<LayerId> {
        let is_well_formed = Rule::Name.admits(&Value::Text(layer.name.clone()));
        let is_free = layer.name.is_empty() || self.free_name(&layer.name) == layer.name;
        if !is_well_formed || !is_free {
            let allowed = Rule::Name.allowed();
            return Err(Error::invalid(format!(
                "\"{}\" can't name a new layer: it must be {allowed}, and not reserved",
                excerpt(&layer.name)
            )));
        }
        let index = self.layers.len();
        self.layers.set_length(index + 1).map_err(|max| Error::invalid(format!("a scene can have {max} layers")))?;
        self.layers[index] = layer;
        Ok(LayerId::of_item(index))
    }

    /// Returns the names of the text layers that had a font of the user's in an earlier scene, and have the built-in
    /// font in this one.
    pub fn lost_fonts(&self, earlier: &Self) -> impl Iterator<Item = String> {
        let has_lost = |(old, new): (&Layer, &Layer)| {
            old.kind == Kind::Text
                && old.path != new.path
                && !old.is_typeset_in(Font::builtin())
                && new.is_typeset_in(Font::builtin())
        };
        LayerId::items()
            .zip(earlier.layers.iter().zip(&self.layers))
            .filter(move |(_, layers)| has_lost(*layers))
            .map(|(layer_id, _)| self.name_of(layer_id))
    }

    /// Typesets each text that has changed in the built-in font. A text with a letter that this font lacks is left as
    /// it is, and [`Self::check`] refuses it until it is typeset in a font that has the letter.
    pub fn typeset_changed_texts(&mut self) {
        for layer in self.layers.iter_mut().filter(|layer| layer.needs_typesetting()) {
            _ = layer.typeset_in(Font::builtin());
        }
    }

    /// Checks that the built-in font can typeset each text that still needs it.
    pub(super) fn check_texts(&self) -> Result<()> {
        for (layer_id, layer) in LayerId::items().zip(&self.layers).filter(|(_, layer)| layer.needs_typesetting()) {
            let result = layer.clone().typeset_in(Font::builtin());
            result.map_err(|error| {
                let sentence = error.sentence();
                error.at(format_args!("layers.{}.text", self.name_of(layer_id))).in_plain_words(sentence)
            })?;
        }
        Ok(())
    }

    /// Returns the memory that the scene's images and outlines hold.
    pub fn allocations(&self) -> impl Iterator<Item = Allocation> {
        self.layers.iter().flat_map(|layer| [layer.image.allocation(), layer.path.allocation()])
    }

    pub fn has_images(&self) -> bool {
        self.layers.iter().any(|layer| layer.image.size().is_some())
    }
}
