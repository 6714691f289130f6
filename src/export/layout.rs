//! How the pictures of an export are shared among its files.

use super::{Format, Series, paper::size_with_bleed, sheet::Sheet};
use crate::{
    error::{Error, Result},
    geometry::Size,
    scene::Scene,
};

#[derive(Debug, Clone)]
pub enum Layout {
    Still,
    /// One file that plays, or a volume.
    Film(Series),
    Numbered(Series),
    Sheet(Sheet),
}

/// The pixels that a file holds, or one frame of it.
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
    /// A still format takes the frames only if they are wanted.
    pub(super) fn of(scene: &Scene, format: Format, wants_frames: bool) -> Result<Self> {
        let abilities = format.abilities();
        let name = format.extension();
        let has_parts = scene.has_parts();
        let is_varied = !scene.export.vary.is_empty() || has_parts;
        if has_parts
            && (wants_frames
                || abilities.is_animated
                || !scene.export.vary.is_empty()
                || scene.export.grid().is_some() && !scene.export.maps.is_empty())
        {
            return Err(Error::invalid(
                "maps, tiles and faces are still files of their own, and can't also be frames, a sheet of maps or a varied series",
            ));
        }
        Ok(match scene.export.grid() {
            Some(_) if abilities.is_animated || abilities.is_vector => {
                return Err(Error::invalid(format!(
                    "a sheet is one picture of pixels, which .{name} is not for; use .png"
                )));
            }
            Some(grid) => Self::Sheet(Sheet::new(Series::of(scene)?, scene, grid)?),
            None if abilities.is_animated || wants_frames && format == Format::Npy => Self::Film(Series::of(scene)?),
            None if is_varied || wants_frames && format == Format::Png => Self::Numbered(Series::of(scene)?),
            None if wants_frames => return Err(format.holds_no_frames()),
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

    /// Whether its pictures are the scene at one time after another.
    pub fn has_frames(&self) -> bool {
        self.series().is_some_and(Series::is_frames)
    }

    pub(super) fn size(&self, scene: &Scene) -> Size {
        if let Self::Sheet(sheet) = self { sheet.size() } else { size_with_bleed(scene) }
    }

    pub(super) fn page(&self, scene: &Scene) -> Page {
        let has_alpha = match self {
            Self::Film(series) | Self::Sheet(Sheet { series, .. }) if !series.is_frames() => {
                series.scenes().any(|scene| scene.is_translucent())
            }
            // Each numbered file has a page of its own.
            _ => scene.is_translucent(),
        };
        Page { size: self.size(scene), has_alpha, is_deep: scene.export.is_deep() }
    }
}
