//! The formats, and what each can hold.

use std::path::Path;

use crate::{
    error::{Error, Result},
    geometry::Size,
    planet::Projection,
    scene::{Map, Mode, Scene},
    text_file::extension,
    view::MAX_SIDE,
};

/// Viewers play GIF delays under two hundredths of a second at a tenth.
const MAX_GIF_FPS: u32 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
    Webp,
    Tiff,
    Tga,
    R16,
    Exr,
    Npy,
    Apng,
    Gif,
    Mp4,
    Webm,
    Svg,
    Pdf,
    Glb,
    Obj,
    Stl,
}

/// How much of a color's alpha a format keeps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Transparency {
    None,
    OnOrOff,
    Full,
}

pub struct Abilities {
    /// The first is the usual one.
    pub extensions: &'static [&'static str],
    pub maps: &'static [Map],
    pub transparency: Transparency,
    pub is_animated: bool,
    pub is_vector: bool,
    pub is_mesh: bool,
    /// Whether each of several channels can have 16 bits.
    pub is_deep: bool,
    pub has_dpi: bool,
    pub carries_scene: bool,
    /// Whether heights are stored as they are, and not across `export.range`.
    pub has_floats: bool,
    longest_side: usize,
    /// The side of a square with as many pixels as it takes. Some encoders need each picture whole.
    largest_square: usize,
}

const PICTURE: Abilities = Abilities {
    extensions: &["png"],
    maps: &[Map::Color, Map::Normal, Map::Albedo, Map::Splat, Map::Orm, Map::Flow, Map::Channels],
    transparency: Transparency::Full,
    is_animated: false,
    is_vector: false,
    is_mesh: false,
    is_deep: false,
    has_dpi: false,
    carries_scene: false,
    has_floats: false,
    longest_side: MAX_SIDE,
    largest_square: MAX_SIDE,
};
const ANY_MAP: Abilities = Abilities { maps: Map::ALL, has_dpi: true, is_deep: true, ..PICTURE };
const HEIGHTS: Abilities = Abilities { maps: &[Map::Height], ..PICTURE };
const MESH: Abilities = Abilities { is_mesh: true, longest_side: 8193, largest_square: 2049, ..HEIGHTS };
const VECTORS: Abilities = Abilities { maps: &[Map::Color], has_dpi: true, is_vector: true, ..PICTURE };
const FILM: Abilities =
    Abilities { maps: &[Map::Color], is_animated: true, longest_side: 16_384, largest_square: 4096, ..PICTURE };

impl Format {
    /// Those that an extension names.
    const NAMED: [Self; 17] = [
        Self::Png,
        Self::Jpeg,
        Self::Webp,
        Self::Tiff,
        Self::Tga,
        Self::R16,
        Self::Exr,
        Self::Npy,
        Self::Apng,
        Self::Gif,
        Self::Mp4,
        Self::Webm,
        Self::Svg,
        Self::Pdf,
        Self::Glb,
        Self::Obj,
        Self::Stl,
    ];

    #[rustfmt::skip]
    pub fn abilities(self) -> Abilities {
        use Transparency::{None, OnOrOff};
        match self {
            Self::Png => Abilities { carries_scene: true, ..ANY_MAP },
            Self::Jpeg => Abilities { extensions: &["jpg", "jpeg"], maps: &[Map::Color, Map::Normal, Map::Albedo], transparency: None, has_dpi: true, longest_side: 65_500, largest_square: 12_288, ..PICTURE },
            Self::Webp => Abilities { extensions: &["webp"], longest_side: 16_383, largest_square: 8192, ..PICTURE },
            Self::Tiff => Abilities { extensions: &["tif", "tiff"], largest_square: 32_000, ..ANY_MAP },
            Self::Tga => Abilities { extensions: &["tga"], longest_side: 65_535, ..PICTURE },
            Self::R16 => Abilities { extensions: &["r16", "raw"], ..HEIGHTS },
            Self::Exr => Abilities { extensions: &["exr"], has_floats: true, ..HEIGHTS },
            Self::Npy => Abilities { extensions: &["npy"], has_floats: true, ..HEIGHTS },
            Self::Apng => Abilities { extensions: &["apng"], has_dpi: true, carries_scene: true, ..FILM },
            Self::Gif => Abilities { extensions: &["gif"], transparency: OnOrOff, ..FILM },
            Self::Mp4 => Abilities { extensions: &["mp4"], transparency: None, ..FILM },
            Self::Webm => Abilities { extensions: &["webm"], ..FILM },
            Self::Svg => Abilities { extensions: &["svg"], ..VECTORS },
            Self::Pdf => Abilities { extensions: &["pdf"], ..VECTORS },
            Self::Glb => Abilities { extensions: &["glb"], ..MESH },
            Self::Obj => Abilities { extensions: &["obj"], ..MESH },
            Self::Stl => Abilities { extensions: &["stl"], ..MESH },

        }
    }

    pub fn extension(self) -> &'static str {
        self.abilities().extensions[0]
    }

    pub fn of(path: &Path) -> Result<Self> {
        let is_named = |format: &Self| format.abilities().extensions.contains(&extension(path).as_str());
        let unknown = || Error::invalid(format!("the name must end in one of {}", Self::list(|_| true))).in_file(path);
        Self::NAMED.into_iter().find(is_named).ok_or_else(unknown)
    }

    /// Such as ".png, .tif or .exr".
    fn list(is_able: impl Fn(&Abilities) -> bool) -> String {
        let able = Self::NAMED.into_iter().filter(|format| is_able(&format.abilities()));
        let mut names: Vec<_> = able.map(|format| format!(".{}", format.extension())).collect();
        let last = names.pop().unwrap_or_default();
        format!("{} or {last}", names.join(", "))
    }

    /// In a set of maps, those that it can't hold are PNGs.
    pub(super) fn for_part(self, scene: &Scene) -> Self {
        if self.abilities().maps.contains(&scene.export.map()) { self } else { Self::Png }
    }

    pub(super) fn holds_no_frames(self) -> Error {
        Error::invalid(format!(
            ".{} holds one picture; frames go to numbered .png files, {}",
            self.extension(),
            Self::list(|format| format.is_animated)
        ))
    }

    /// The size that a picture is stored at. H.264 halves the colors' resolution, and so needs even sides.
    pub fn stored_size(self, size: Size) -> Size {
        if self == Self::Mp4 { Size::new(size.width & !1, size.height & !1) } else { size }
    }

    /// Only a print has one.
    pub fn takes_bleed(self, scene: &Scene) -> bool {
        matches!(self, Self::Png | Self::Tiff | Self::Jpeg | Self::Pdf) && scene.export.map() == Map::Color
    }

    /// Refuses what makes no sense, and says what would work. `size` is the file's.
    pub(super) fn check(self, scene: &Scene, size: Size) -> Result<()> {
        let Abilities { maps, transparency, is_animated, is_vector, longest_side, largest_square, .. } =
            self.abilities();
        let is_too_large = size.area() > Size::new(largest_square, largest_square).area()
            || size.width.max(size.height) > longest_side;
        let name = self.extension();
        let map = scene.export.map();

        let refusal = if is_vector && !scene.is_lines() {
            format!(
                ".{name} holds a plotter's lines, which need mode = \"flow\" and flow.style = \"lines\", \"contours\" or \"ridges\"; this scene goes to .png"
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
            && (size.width.min(size.height) < 4 || scene.export.tile_grid().or(scene.export.grid()).is_some())
        {
            "a mesh is one whole land, with at least 4 vertices a side: it has no tiles or sheet".into()
        } else if self.abilities().is_mesh && is_too_large {
            format!(
                "a mesh has one vertex for each pixel, and as many as {largest_square} by {largest_square}; use a smaller size"
            )
        } else if is_too_large {
            let larger = if is_animated { "numbered .png files" } else { "a .png" };
            format!(
                ".{name} takes as many pixels as {largest_square} by {largest_square}, and {longest_side} a side; {larger} can have more"
            )
        } else if is_animated
            && transparency != Transparency::Full
            && scene.mode == Mode::Flow
            && scene.export.transparent
        {
            format!(
                ".{name} can't hold translucent ink; use .apng, .webm or numbered .png files, or turn export.transparent off"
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
