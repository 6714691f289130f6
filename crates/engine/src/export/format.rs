//! The file formats, and what each can hold. The `formats!` table is the one place that lists them.

use std::path::Path;

use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
        text_file::extension,
    },
    model::{page::MAX_SIDE, planet::Projection},
    scene::{Map, Mode, Scene},
};

/// Viewers play GIF delays under two hundredths of a second at a tenth.
const MAX_GIF_FPS: f64 = 50.0;

/// How much of a color's alpha a format keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transparency {
    None,
    OnOrOff,
    Full,
}

/// What a format can hold, and how large its pictures can be.
pub struct Abilities {
    /// Other spellings of the extension, which are accepted but never listed for the user.
    unlisted_extensions: &'static [&'static str],
    pub maps: &'static [Map],
    pub transparency: Transparency,
    pub is_animated: bool,
    /// Whether ffmpeg writes the format.
    pub is_video: bool,
    pub is_vector: bool,
    pub is_mesh: bool,
    /// Whether each of several channels can have 16 bits.
    pub is_deep: bool,
    pub has_dpi: bool,
    /// Whether the format is used for prints, and so can have a bleed.
    has_bleed: bool,
    /// Whether the scene can be stored inside the file.
    pub carries_scene: bool,
    /// Whether heights are stored as floats, and not as integer levels across `export.range`.
    pub has_floats: bool,
    /// The limit on the width and on the height, in pixels.
    longest_side: usize,
    /// The limit on the area, given as the side of a square. Some encoders need a full picture in memory.
    largest_square: usize,
}

impl Abilities {
    /// Returns whether the format is an animation that keeps all of the alpha.
    pub(super) fn is_translucent_film(&self) -> bool {
        self.is_animated && self.transparency == Transparency::Full
    }
}

// The families of formats. Each row of the table starts from one of them.
const PICTURE: Abilities = Abilities {
    unlisted_extensions: &[],
    maps: &[Map::Color, Map::Normal, Map::Albedo, Map::Splat, Map::Orm, Map::Flow, Map::Channels],
    transparency: Transparency::Full,
    is_animated: false,
    is_video: false,
    is_vector: false,
    is_mesh: false,
    is_deep: false,
    has_dpi: false,
    has_bleed: false,
    carries_scene: false,
    has_floats: false,
    longest_side: MAX_SIDE,
    largest_square: MAX_SIDE,
};
const ANY_MAP: Abilities = Abilities { maps: Map::ALL, has_dpi: true, has_bleed: true, is_deep: true, ..PICTURE };
const HEIGHTS: Abilities = Abilities { maps: &[Map::Height], ..PICTURE };
const MESH: Abilities = Abilities { is_mesh: true, longest_side: 8193, largest_square: 2049, ..HEIGHTS };
const VECTORS: Abilities = Abilities { maps: &[Map::Color], has_dpi: true, is_vector: true, ..PICTURE };
const FILM: Abilities =
    Abilities { maps: &[Map::Color], is_animated: true, longest_side: 16_384, largest_square: 4096, ..PICTURE };
const VIDEO: Abilities = Abilities { is_video: true, ..FILM };

/// Declares [`Format`] from a table, so that a variant can't lack an extension or be missing from a list.
///
/// A row has a variant, its extensions with the usual one first, and its [`Abilities`].
macro_rules! formats {
    ($($variant:ident, [$($extension:literal),+] => $abilities:expr;)+) => {
        /// A kind of file that can be exported.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Format {
            $($variant,)+
        }

        impl Format {
            /// Every format, in the order in which messages list them.
            const ALL: &'static [Self] = &[$(Self::$variant),+];

            /// Returns the extensions that the help text lists, with the usual one first.
            fn extensions(self) -> &'static [&'static str] {
                match self {
                    $(Self::$variant => &[$($extension),+],)+
                }
            }

            pub fn abilities(self) -> Abilities {
                match self {
                    $(Self::$variant => $abilities,)+
                }
            }
        }
    };
}

formats! {
    Png, ["png"] => Abilities { carries_scene: true, ..ANY_MAP };
    Jpeg, ["jpg"] => Abilities {
        unlisted_extensions: &["jpeg"],
        maps: &[Map::Color, Map::Normal, Map::Albedo],
        transparency: Transparency::None,
        has_dpi: true,
        has_bleed: true,
        longest_side: 65_500,
        largest_square: 12_288,
        ..PICTURE
    };
    Webp, ["webp"] => Abilities { longest_side: 16_383, largest_square: 8192, ..PICTURE };
    Tiff, ["tif"] => Abilities { unlisted_extensions: &["tiff"], largest_square: 32_000, ..ANY_MAP };
    Tga, ["tga"] => Abilities { longest_side: 65_535, ..PICTURE };
    R16, ["r16"] => HEIGHTS;
    Raw, ["raw"] => HEIGHTS;
    Exr, ["exr"] => Abilities { has_floats: true, ..HEIGHTS };
    Npy, ["npy"] => Abilities { has_floats: true, ..HEIGHTS };
    Apng, ["apng"] => Abilities { has_dpi: true, carries_scene: true, ..FILM };
    Gif, ["gif"] => Abilities { transparency: Transparency::OnOrOff, ..FILM };
    Mp4, ["mp4"] => Abilities { transparency: Transparency::None, ..VIDEO };
    Webm, ["webm"] => VIDEO;
    Mov, ["mov"] => VIDEO;
    Svg, ["svg"] => VECTORS;
    Pdf, ["pdf"] => Abilities { has_bleed: true, ..VECTORS };
    Glb, ["glb"] => MESH;
    Obj, ["obj"] => MESH;
    Stl, ["stl"] => MESH;
}

/// Joins names into a phrase such as "a, b or c". There must be at least two.
fn join_with_or(mut names: Vec<String>) -> String {
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}

impl Format {
    /// Returns the usual extension, without a dot.
    pub fn extension(self) -> &'static str {
        self.extensions()[0]
    }

    /// Returns the format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        let wanted = extension(path);
        let is_named = |format: &Self| {
            format.extensions().iter().chain(format.abilities().unlisted_extensions).any(|&known| known == wanted)
        };
        let unknown = || Error::invalid(format!("the name must end in one of {}", Self::list(|_| true))).in_file(path);
        Self::ALL.iter().copied().find(is_named).ok_or_else(unknown)
    }

    /// Lists the extensions of all formats for a help text, as ".png, .jpg, ... or .stl".
    pub fn list_for_help() -> String {
        let extensions = Self::ALL.iter().flat_map(|format| format.extensions());
        join_with_or(extensions.map(|extension| format!(".{extension}")).collect())
    }

    /// Returns the usual extension, with its dot, of each format that `is_able` accepts.
    pub(super) fn extensions_where(is_able: impl Fn(&Abilities) -> bool) -> Vec<String> {
        let able = Self::ALL.iter().filter(|format| is_able(&format.abilities()));
        able.map(|format| format!(".{}", format.extension())).collect()
    }

    /// Lists the formats that `is_able` accepts, as in ".png, .tif or .exr".
    pub(super) fn list(is_able: impl Fn(&Abilities) -> bool) -> String {
        join_with_or(Self::extensions_where(is_able))
    }

    /// Returns the format for one map of a set: this format if it can hold that map, or else PNG.
    pub(super) fn for_part(self, scene: &Scene) -> Self {
        if self.abilities().maps.contains(&scene.map()) { self } else { Self::Png }
    }

    /// Returns the error for an animation that was asked of a still format.
    pub(super) fn no_frames_error(self) -> Error {
        Error::invalid(format!(
            ".{} holds one picture; frames go to numbered .png files, {}",
            self.extension(),
            Self::list(|format| format.is_animated)
        ))
    }

    /// Returns the size that a picture is stored at. H.264 halves the colors' resolution, and so needs even sides.
    pub fn stored_size(self, size: Size) -> Size {
        if self == Self::Mp4 { Size::new(size.width & !1, size.height & !1) } else { size }
    }

    /// Returns whether the file can have a bleed. Only a print in color can.
    pub fn takes_bleed(self, scene: &Scene) -> bool {
        self.abilities().has_bleed && scene.map() == Map::Color
    }

    /// Refuses a scene that the format can't hold, and says what would work. `size` is the size of the file's picture.
    pub(super) fn check(self, scene: &Scene, size: Size) -> Result<()> {
        let Abilities { maps, transparency, is_animated, is_vector, longest_side, largest_square, .. } =
            self.abilities();
        let is_too_large = size.area() > Size::new(largest_square, largest_square).area()
            || size.width.max(size.height) > longest_side;
        let name = self.extension();
        let map = scene.map();

        let refusal = if is_vector && !scene.is_lines() {
            format!(
                ".{name} holds a plotter's lines, which need mode = \"flow\" and \
                 flow.style = \"lines\", \"contours\" or \"ridges\"; this scene goes to .png"
            )
        } else if !maps.contains(&map) {
            let held: Vec<_> = maps.iter().take(2).map(|map| format!("{}s", map.name())).collect();
            let others = Self::list(|format| format.maps.contains(&map) && !format.is_mesh);
            format!(".{name} holds only {}; a {} map goes to {others}", held.join(" and "), map.name())
        } else if scene.export.is_deep() && !self.abilities().is_deep {
            format!(".{name} has 8 bits to a channel; export.deep needs {}", Self::list(|format| format.is_deep))
        } else if scene.export.is_deep()
            && map == Map::Normal
            && scene.mode == Mode::Planet
            && scene.planet.projection != Projection::Equirectangular
        {
            "a planet's normals have 16 bits only with planet.projection = \"equirectangular\"".into()
        } else if self.abilities().is_mesh
            && (size.width.min(size.height) < 4 || scene.export.tile_grid().or(scene.export.sheet_grid()).is_some())
        {
            "a mesh is one whole land, with at least 4 vertices a side: it has no tiles or sheet".into()
        } else if self.abilities().is_mesh && is_too_large {
            format!(
                "a mesh has one vertex for each pixel, and as many as {largest_square} by {largest_square}; \
                 use a smaller size"
            )
        } else if is_too_large {
            let larger = if is_animated { "numbered .png files" } else { "a .png" };
            format!(
                ".{name} takes as many pixels as {largest_square} by {largest_square}, and {longest_side} a side; \
                 {larger} can have more"
            )
        } else if is_animated
            && transparency != Transparency::Full
            && scene.mode == Mode::Flow
            && scene.export.transparent
        {
            let others = Self::extensions_where(Abilities::is_translucent_film).join(", ");
            format!(
                ".{name} can't hold translucent ink; use {others} or numbered .png files, \
                 or turn export.transparent off"
            )
        } else if self == Self::Gif && scene.export.fps > MAX_GIF_FPS {
            format!("a GIF plays at most {MAX_GIF_FPS} frames a second; use fewer, or .apng or .mp4")
        } else if self.stored_size(size).area() == 0 {
            "an MP4 needs at least 2 pixels a side".into()
        } else {
            return Ok(());
        };
        Err(Error::invalid(refusal))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_extension_names_its_own_format() {
        for &format in Format::ALL {
            for extension in format.extensions().iter().chain(format.abilities().unlisted_extensions) {
                assert_eq!(Format::of(&Path::new("a").with_extension(extension)).unwrap(), format);
            }
        }
    }

    #[test]
    fn the_help_lists_every_format() {
        assert_eq!(
            Format::list_for_help(),
            ".png, .jpg, .webp, .tif, .tga, .r16, .raw, .exr, .npy, .apng, .gif, .mp4, .webm, .mov, .svg, .pdf, .glb, \
             .obj or .stl"
        );
    }

    /// Three warnings in `warnings.rs` name these formats in their own words. Update them if this test fails.
    #[test]
    fn the_formats_that_warnings_name_match_the_table() {
        assert_eq!(Format::list(|format| format.has_bleed), ".png, .jpg, .tif or .pdf");
        assert_eq!(Format::list(|format| format.has_floats), ".exr or .npy");
        assert_eq!(Format::list(|format| format.is_vector), ".svg or .pdf");
    }
}
