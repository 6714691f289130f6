//! How the pictures of an export are shared among its files.

use super::sheet::Sheet;
use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
    },
    export::{Format, Series, paper::size_with_bleed, parts},
    scene::Scene,
};

/// The arrangement of an export's pictures in files.
#[derive(Debug, Clone)]
pub enum Layout {
    /// One file with one picture.
    Still,
    /// One file that plays, or a volume.
    Film(Series),
    /// One file for each picture.
    Numbered(Series),
    /// One file with all the pictures in a grid.
    Sheet(Sheet),
}

/// The size and the channels of a file's picture, or of one of its frames.
#[derive(Debug, Clone, Copy)]
pub struct Page {
    pub size: Size,
    pub has_alpha: bool,
    /// Whether it has several channels of 16 bits.
    pub is_deep: bool,
}

impl Page {
    pub fn of(scene: &Scene) -> Self {
        Self { size: size_with_bleed(scene), has_alpha: scene.is_translucent(), is_deep: scene.export.is_deep() }
    }
}

impl Layout {
    /// Chooses the layout. A still format gets the frames of an animation only if `wants_frames` is set.
    pub fn of(scene: &Scene, format: Format, wants_frames: bool) -> Result<Self> {
        let abilities = format.abilities();
        let name = format.extension();
        let has_parts = parts::has_parts(scene);
        let is_varied = !scene.export.vary.is_empty() || has_parts;
        let conflicts_with_parts = wants_frames
            || abilities.is_animated
            || !scene.export.vary.is_empty()
            || scene.export.sheet_grid().is_some() && !scene.export.maps.is_empty();
        if has_parts && conflicts_with_parts {
            return Err(Error::invalid(
                "maps, tiles and faces are still files of their own, and can't also be frames, a sheet of maps or \
                 a varied series",
            ));
        }
        Ok(match scene.export.sheet_grid() {
            Some(_) if abilities.is_animated || abilities.is_vector => {
                return Err(Error::invalid(format!(
                    "a sheet is one picture of pixels, which .{name} is not for; use .png"
                )));
            }
            Some(grid) => Self::Sheet(Sheet::new(Series::of(scene)?, scene, grid)?),
            None if abilities.is_animated || wants_frames && format == Format::Npy => Self::Film(Series::of(scene)?),
            None if is_varied || wants_frames && format == Format::Png => Self::Numbered(Series::of(scene)?),
            None if wants_frames => return Err(format.no_frames_error()),
            None => Self::Still,
        })
    }

    pub fn series(&self) -> Option<&Series> {
        match self {
            Self::Still => None,
            Self::Film(series) | Self::Numbered(series) => Some(series),
            Self::Sheet(sheet) => Some(&sheet.series),
        }
    }

    /// Returns whether the pictures show the scene at one time after another.
    pub fn has_frames(&self) -> bool {
        self.series().is_some_and(Series::is_frames)
    }

    /// Returns the size of a file's picture, including any bleed.
    pub fn size(&self, scene: &Scene) -> Size {
        if let Self::Sheet(sheet) = self { sheet.size() } else { size_with_bleed(scene) }
    }

    pub fn page(&self, scene: &Scene) -> Page {
        let has_alpha = match self {
            Self::Film(Series::Slides(reel)) => reel.slides().any(Scene::is_translucent),
            Self::Film(series) | Self::Sheet(Sheet { series, .. }) if !series.is_frames() => {
                series.scenes().any(|scene| scene.is_translucent())
            }
            // Each numbered file has a page of its own.
            _ => scene.is_translucent(),
        };
        Page { size: self.size(scene), has_alpha, is_deep: scene.export.is_deep() }
    }
}
