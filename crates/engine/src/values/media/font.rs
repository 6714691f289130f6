//! Fonts: the built-in one, those in files, and those that are installed.

use std::{
    fmt,
    path::Path,
    sync::{Arc, LazyLock},
};

use harfrust::font::Blob;
use serde::{Deserialize, Serialize};
use skrifa::{FontRef, MetadataProvider, Tag, attribute::Style, instance::Location, string::StringId};

use crate::base::{
    error::{Error, Result},
    platform::{
        self, SharedBytes,
        wire::{self, serialize_as},
    },
    text_file::read_bytes,
};

const WEIGHT_AXIS: Tag = Tag::new(b"wght");
/// The end of the name of a family's slanted fonts.
const ITALIC: &str = " Italic";

/// A TrueType or OpenType font.
#[derive(Clone)]
pub struct Font {
    file: SharedBytes,
    /// The font's position in its file, which may be a collection.
    index: u32,
    shaper: harfrust::Font,
}

#[derive(Serialize, Deserialize)]
struct FontFile(#[serde(with = "wire::block")] Vec<u8>, u32);

serialize_as!(Font, FontFile, |font| FontFile((*font.file).as_ref().into(), font.index), |FontFile(file, index)| {
    Font::new(Arc::new(file), index).expect("the other end has opened it")
});

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").finish_non_exhaustive()
    }
}

pub(super) fn not_a_font() -> Error {
    Error::invalid("this is not a TrueType or OpenType font; a .ttf, .otf or .ttc is")
}

impl Font {
    pub const BUILTIN_FILE: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");

    pub fn builtin() -> &'static Self {
        static FONT: LazyLock<Font> =
            LazyLock::new(|| Font::new(Arc::new(Font::BUILTIN_FILE), 0).expect("it is a font"));
        &FONT
    }

    /// Opens a font file. Of a collection, this is the first font.
    pub fn open(path: &Path) -> Result<Self> {
        read_bytes(path).and_then(|file| Self::new(Arc::new(file), 0)).map_err(|error| error.in_file(path))
    }

    /// Returns the installed font that has this [name](Self::name) and the nearest weight. A page has none.
    pub fn installed(name: &str, weight: f64) -> Option<Self> {
        let find = |family, is_italic| platform::fonts::find(family, is_italic, weight as f32);
        let (file, index) = find(name, false).or_else(|| find(name.strip_suffix(ITALIC)?, true))?;
        Self::new(file, index).ok()
    }

    /// Returns the names of the installed fonts, in the order of the alphabet. The first call can take a while.
    pub fn installed_names() -> Vec<String> {
        let names_of = |(family, has_italic): (String, bool)| {
            let italic = has_italic.then(|| format!("{family}{ITALIC}"));
            [family].into_iter().chain(italic)
        };
        let mut names: Vec<_> = platform::fonts::families().into_iter().flat_map(names_of).collect();
        names.sort_by_key(|name| name.to_lowercase());
        names.dedup();
        names
    }

    fn new(file: SharedBytes, index: u32) -> Result<Self> {
        FontRef::from_index((*file).as_ref(), index).map_err(|_| not_a_font())?;
        let shaper = harfrust::Font::new(Blob::from(file.clone()), index).ok_or_else(not_a_font)?;
        Ok(Self { file, index, shaper })
    }

    pub(super) fn tables(&self) -> FontRef<'_> {
        FontRef::from_index((*self.file).as_ref(), self.index).expect("the font was read when it was opened")
    }

    /// Returns the name of the font's family, followed by "Italic" if the font is slanted.
    pub fn name(&self) -> String {
        let tables = self.tables();
        let mut names = [StringId::TYPOGRAPHIC_FAMILY_NAME, StringId::FAMILY_NAME].into_iter();
        let family = names.find_map(|id| tables.localized_strings(id).english_or_first());
        let letters = family.iter().flat_map(skrifa::string::LocalizedString::chars);
        let family: String = letters.filter(|letter| !letter.is_control()).take(100).collect();
        let family = if family.trim().is_empty() { "Unnamed" } else { family.trim() };
        format!("{family}{}", if tables.attributes().style == Style::Normal { "" } else { ITALIC })
    }

    /// Returns the font's one weight, or `None` if it is a variable font that has many.
    pub fn fixed_weight(&self) -> Option<f64> {
        let tables = self.tables();
        tables.axes().get_by_tag(WEIGHT_AXIS).is_none().then(|| tables.attributes().weight.value().into())
    }

    /// Returns what shapes the font's letters at a weight, and the position on its axes at which they are drawn.
    pub(super) fn at_weight(&self, weight: f64) -> (harfrust::Font, Location) {
        let location = self.tables().axes().location([(WEIGHT_AXIS, weight as f32)]);
        (self.shaper.instance_builder().normalized_coords(location.coords().iter().copied()).build(), location)
    }
}
