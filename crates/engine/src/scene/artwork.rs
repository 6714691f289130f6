//! Puts pictures, drawings and text into a scene's layers.

use std::path::Path;

use super::{Named, Scene};
use crate::{
    base::{
        error::{Error, Result, excerpt},
        hash::mix,
        words::same_name,
    },
    model::stack::{Blend, Kind, Layer, LayerId, SIZE},
    values::{
        curve::Curve,
        media::{self, Allocation, Artwork, Font, TextSetting},
        param::{ItemKey, Rule, Table, Value},
    },
};

/// The width of the line in which a font for plotters starts, in canvas units.
const SINGLE_LINE_WIDTH: f64 = 4.0;

impl Layer {
    /// The keys from which a text's outlines are made.
    pub const TYPESETTING_KEYS: [ItemKey; 6] = {
        use super::keys::layers::{ALIGN, FONT, LEADING, TEXT, TRACKING, WEIGHT};
        [TEXT, ALIGN, LEADING, FONT, WEIGHT, TRACKING]
    };

    /// Returns a hash of everything that the text's outlines depend on, except the font. It is never 0.
    fn text_stamp(&self) -> u32 {
        let bytes = self.text.bytes().chain([self.align as u8]).chain(self.leading.to_le_bytes());
        // Stamps are stored, so a setting that has its default must add nothing.
        let is_plain = self.weight == TextSetting::REGULAR_WEIGHT && self.tracking == 0.0;
        let styles: &[f64] = if is_plain { &[] } else { &[self.weight, self.tracking] };
        let bytes = bytes.chain(styles.iter().flat_map(|style| style.to_le_bytes()));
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
        let Self { leading, weight, tracking, .. } = *self;
        self.path = font.set(&TextSetting { text: &self.text, alignment, leading, weight, tracking })?;
        self.path_stamp = self.text_stamp();
        Ok(())
    }

    /// Typesets the text in a font that the user has chosen, and records its name and weight to find it again by.
    pub fn adopt_font(&mut self, font: &Font) -> Result<()> {
        let weight = font.fixed_weight().map_or(self.weight, |weight| weight.clamp(1.0, 1000.0));
        // The letters of a font for plotters have no inside to fill.
        let stroke = if font.is_single_line() && self.stroke == 0.0 { SINGLE_LINE_WIDTH } else { self.stroke };
        let mut adopted = Self { font: font.name(), weight, stroke, ..self.clone() };
        adopted.typeset_in(font)?;
        *self = adopted;
        Ok(())
    }

    /// Returns the font that the layer names: the one of `opened` that is nearest in weight, or an installed one.
    pub fn find_font(&self, opened: &[Font]) -> Option<Font> {
        if self.font.is_empty() {
            return Some(Font::builtin().clone());
        }
        let distance = |font: &Font| font.fixed_weight().map_or(0.0, |weight| (weight - self.weight).abs());
        let named = opened.iter().filter(|font| same_name(&font.name(), &self.font)).cloned();
        named.chain(Font::installed(&self.font, self.weight)).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Returns the curve that spreads a gray image's values from -1 to 1, if they span less than that.
    pub fn fitting_curve(&self) -> Option<Curve> {
        let [low, high] = self.image.gray_bounds().filter(|[low, high]| high > low && high - low < 1.98)?;
        Curve::through(vec![[low, -1.0], [high, 1.0]])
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
    /// Copies a picture, a height map or the silhouette of an SVG, into a layer. If there is no such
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
            self.add_layer(Layer {
                name: layer.trim().into(),
                blend: Blend::None,
                size,
                smooth: true,
                ..Layer::default()
            })?
        };
        self.layer_mut(layer_id).expect("the layer was found or added").take_artwork(imported.artwork);
        Ok(imported.note)
    }

    /// Typesets a text layer in a TrueType or OpenType font. The scene keeps the outlines and not the font, so call
    /// this after any change to the text.
    pub fn set_font(&mut self, layer: &str, path: impl AsRef<Path>) -> Result<()> {
        let font = Font::open(path.as_ref())?;
        self.text_layer_mut(layer)?.adopt_font(&font).map_err(|error| error.in_file(path.as_ref()))
    }

    /// Typesets a text layer in the installed font that has this name.
    pub fn set_installed_font(&mut self, layer: &str, name: &str) -> Result<()> {
        let layer = self.text_layer_mut(layer)?;
        let font = Font::installed(name.trim(), layer.weight).ok_or_else(|| {
            Error::invalid(format!("there is no file or installed font called \"{}\"", excerpt(name)))
        })?;
        layer.typeset_in(&font)?;
        layer.font = name.trim().into();
        Ok(())
    }

    fn text_layer_mut(&mut self, layer: &str) -> Result<&mut Layer> {
        let found = if let Named::Layer(layer_id) = self.output(layer)? { self.layer_mut(layer_id) } else { None };
        match found {
            Some(found) if found.kind == Kind::Text => Ok(found),
            _ => Err(Error::invalid(format!("the layer \"{}\" is not of the kind \"text\"", excerpt(layer)))),
        }
    }

    /// Adds a layer on top of the stack, and returns its id.
    pub fn add_layer(&mut self, layer: Layer) -> Result<LayerId> {
        let is_well_formed = Rule::Name.admits(&Value::Text(layer.name.clone()));
        let is_free = layer.name.is_empty() || self.can_name_layer(&layer.name);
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

    /// Typesets each text that has been edited since `earlier` in the font that it names, if that is installed.
    pub fn typeset_edits_in_installed_fonts(&mut self, earlier: &Self) {
        for (index, layer) in self.layers.iter_mut().enumerate().filter(|(_, layer)| layer.kind == Kind::Text) {
            let is_same = |old: &Layer| old.font == layer.font && old.text_stamp() == layer.text_stamp();
            if !layer.font.is_empty()
                && !earlier.layer(LayerId::of_item(index)).is_some_and(is_same)
                && let Some(font) = Font::installed(&layer.font, layer.weight)
            {
                // If that font lacks a letter, the text stays as the built-in font has left it.
                _ = layer.typeset_in(&font);
            }
        }
    }

    /// Returns the ids of the text layers that are in the built-in font, although they name another or had another in
    /// an earlier scene.
    pub fn lost_fonts(&self, earlier: &Self) -> impl Iterator<Item = LayerId> {
        let is_builtin = |layer: &Layer| layer.is_typeset_in(Font::builtin());
        let has_lost = move |index: usize, layer: &Layer| {
            let had_own = |old: &Layer| {
                old.kind == Kind::Text && old.font.is_empty() && old.path != layer.path && !is_builtin(old)
            };
            let names_another = !layer.font.is_empty() && layer.font != Font::builtin().name();
            layer.kind == Kind::Text
                && (names_another || earlier.layer(LayerId::of_item(index)).is_some_and(had_own))
                && is_builtin(layer)
        };
        let lost = self.layers.iter().enumerate().filter(move |&(index, layer)| has_lost(index, layer));
        lost.map(|(index, _)| LayerId::of_item(index))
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
