//! A scene and the file to make of it.

use std::{
    path::{Path, PathBuf},
    sync::atomic::AtomicU64,
};

use serde::{Deserialize, Serialize};

use super::{
    Format, Layout, Pairing, Series,
    advice::{notes, warnings},
    format::Transparency,
    parts,
    run::Run,
    series::{layout::Page, reel::Reel, sheet::Sheet},
};
use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
        platform::{self, files, safe_write},
        progress::Progress,
        text_file::extension,
    },
    deck::Deck,
    scene::{Map, Mode, Scene},
};

/// A scene and a file to make of it, checked and ready to run.
#[derive(Debug, Clone)]
pub struct Export {
    pub(super) order: Order,
    pub(super) scene: Scene,
    pub(super) format: Format,
    pub(super) layout: Layout,
    pub(super) page: Page,
    pub(super) warnings: Vec<String>,
}

/// The request that an [`Export`] is built from. It can be sent to a worker, which builds the same export.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    scene: Scene,
    pub(super) path: PathBuf,
    content: Content,
}

/// What an order asks for, besides its scene.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
enum Content {
    /// Whatever the format and the scene's export settings imply.
    Usual,
    Frames,
    Comparison(Box<Pairing>),
    Slides(Deck),
}

impl Order {
    /// Returns a copy that writes to a fixed name in `folder`. Orders that differ only in their file's name or folder
    /// give equal copies.
    pub fn in_folder(&self, folder: &Path) -> Self {
        Self { path: folder.join("trial").with_extension(extension(&self.path)), ..self.clone() }
    }
}

/// What an export did. `noisefield::Report` documents the fields.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub files: Vec<PathBuf>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Export {
    /// Prepares to write a scene in the format of the path's extension.
    pub fn new(scene: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(scene, path.as_ref(), Content::Usual)
    }

    /// Prepares to write an animation. A format that holds one picture gives numbered files.
    pub fn animation(scene: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(scene, path.as_ref(), Content::Frames)
    }

    /// Prepares to write two scenes as one picture. The file carries neither scene. The size and the export settings
    /// come from `scene`.
    pub fn comparison(scene: &Scene, pairing: &Pairing, path: impl AsRef<Path>) -> Result<Self> {
        let mut scene = scene.clone();
        scene.export.carries_scene = false;
        Self::checked(&scene, path.as_ref(), Content::Comparison(pairing.clone().into()))
    }

    /// Prepares to write a deck as a film. `film` gives only the size and the export settings, and
    /// [`Deck::film_settings`] has the usual ones.
    pub fn slides(deck: &Deck, film: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(film, path.as_ref(), Content::Slides(deck.clone()))
    }

    /// Builds the export, and checks that its first file may be written.
    fn checked(scene: &Scene, path: &Path, content: Content) -> Result<Self> {
        let export = Self::of(&Order { scene: scene.clone(), path: path.into(), content })?;
        safe_write::destination(&export.file(0))?;
        Ok(export)
    }

    /// Checks an order and lays it out, without touching the disk.
    pub fn of(order @ Order { scene, path, content }: &Order) -> Result<Self> {
        let format = Format::of(path)?;
        if platform::IS_PAGE && format.abilities().is_video {
            return Err(Error::invalid(
                "a video needs ffmpeg, which a page can't run; use APNG or GIF, or the desktop app",
            ));
        }
        let abilities = format.abilities();
        let mut scene = scene.clone();
        if abilities.maps == [Map::Height] && scene.map() == Map::Color {
            scene.export.set_map(Map::Height);
        }
        parts::check(&scene)?;
        let lay_out = |scene: &Scene| match content {
            Content::Comparison(_) if abilities.is_animated || abilities.is_vector => {
                Err(Error::invalid("a comparison is one picture of pixels; use .png"))
            }
            Content::Comparison(pairing) => Sheet::of_pair(scene, pairing).map(Layout::Sheet),
            Content::Slides(_) if !abilities.is_animated => Err(Error::invalid(format!(
                "a deck is written as a film; use {}",
                Format::list(|format| format.is_animated)
            ))),
            Content::Slides(deck) => Ok(Layout::Film(Series::Slides(Reel::new(deck, scene, format)?.into()))),
            Content::Usual | Content::Frames => Layout::of(scene, format, *content == Content::Frames),
        };

        // The warnings describe the scene as it was requested. Then the settings that the file can't hold are turned
        // off, and the scene is laid out again.
        let requested_layout = lay_out(&scene)?;
        let warnings = warnings::foreseen(&scene, format, &requested_layout);
        if !warnings::takes_bleed(&scene, format, &requested_layout) {
            scene.export.bleed = 0.0;
        }
        check_pictures(&scene, format, &requested_layout)?;
        scene.export.transparent &= abilities.transparency != Transparency::None;

        let layout = lay_out(&scene)?;
        Ok(Self { order: order.clone(), page: layout.page(&scene), scene, format, layout, warnings })
    }

    pub fn order(&self) -> &Order {
        &self.order
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Returns the size of one file's picture, or of one frame.
    pub fn size(&self) -> Size {
        self.format.stored_size(self.page.size)
    }

    /// Returns the scene as the file will show it.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Returns the warnings that are known before rendering. The report's warnings start with them.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub fn folder(&self) -> &Path {
        safe_write::folder_of(&self.order.path)
    }

    /// Returns the paths of the files that will be written.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let count = if let Layout::Numbered(series) = &self.layout { series.count() } else { 1 };
        (0..count).map(|number| self.file(number))
    }

    /// Returns the path of file `number`. A number past the end gives the name that a longer sequence would use.
    pub(super) fn file(&self, number: u32) -> PathBuf {
        let Layout::Numbered(series) = &self.layout else { return self.order.path.clone() };
        let mut name = self.order.path.file_stem().unwrap_or_default().to_owned();
        let digits = (series.count() - 1).to_string().len().max(4);
        name.push(match series {
            Series::Listed(parts) if number < series.count() => {
                let (scene, suffix) = &parts[number as usize];
                let format = self.format.for_part(scene);
                format!(
                    "{suffix}.{}",
                    if format == self.format { extension(&self.order.path) } else { format.extension().into() }
                )
            }
            _ => format!("-{number:0digits$}.{}", extension(&self.order.path)),
        });
        self.order.path.with_file_name(name)
    }

    /// Renders and writes. A failure or a cancellation leaves no partial file.
    pub fn run(&self, progress: &Progress) -> Result<Report> {
        let files: Vec<PathBuf> = self.files().collect();
        files.iter().try_for_each(|file| safe_write::destination(file).map(drop))?;
        safe_write::clear_abandoned(self.folder());
        let bytes_written = AtomicU64::new(0);
        let mut run = Run::new(self.page, progress, &bytes_written, &|| false);
        // Ctrl-C also reaches ffmpeg and makes it fail. Report the cancellation, and not that failure.
        self.write(&mut run).or_else(|error| progress.check().and(Err(error)))?;
        progress.report(1.0);

        let warnings = self.warnings_after(&run, files.len() as u32);
        Ok(Report { files, warnings, notes: self.notes(progress) })
    }

    /// Returns the warnings that were known before the run, followed by those that it has found.
    fn warnings_after(&self, run: &Run, file_count: u32) -> Vec<String> {
        let mut warnings = self.warnings.clone();
        warnings.extend(run.shortfall.map(|shortfall| shortfall.to_string()));
        if run.clipped_heights > 0 {
            warnings.push(warnings::clipped_heights(run.clipped_heights as f64 / run.heights as f64));
        }
        if self.scene.map() == Map::Normal {
            warnings.extend(warnings::likely_clipping(&self.scene, &|| false));
        }
        let next = self.file(file_count);
        if matches!(self.layout, Layout::Numbered(Series::Frames(_) | Series::Varied { .. })) && files::exists(&next) {
            warnings.push(format!("frames of a longer sequence are still there, from {} on", files::shown(&next)));
        }
        warnings
    }

    /// Returns the numbers for other programs, if the files hold the heights of one land or a splat map.
    fn notes(&self, progress: &Progress) -> Vec<String> {
        let is_one_land =
            !self.format.abilities().is_mesh && self.scene.export.vary.is_empty() && !self.layout.has_frames();
        let mut notes = Vec::new();
        if self.scene.export.has_heights() && is_one_land {
            notes = notes::for_heights(&self.scene, &extension(&self.order.path), &|| progress.is_cancelled());
        }
        notes.extend(notes::for_splats(&self.scene));
        notes
    }
}

/// Checks that every picture suits the format, before any is rendered.
fn check_pictures(scene: &Scene, format: Format, layout: &Layout) -> Result<()> {
    let size = layout.size(scene);
    let scene_has_maps = !scene.export.maps.is_empty();
    match layout.series() {
        Some(Series::Frames(_)) if !scene.moves() => {
            let key = if scene.mode == Mode::Planet { "view.loop to spin it" } else { "view.rate to make it change" };
            let still = if scene.export.sheet_grid().is_some() { "vary a key" } else { "export a still .png" };
            Err(Error::invalid(format!("nothing moves in this scene; set {key}, or {still}")))
        }
        None | Some(Series::Frames(_)) => format.check(scene, size),
        Some(Series::Slides(reel)) => reel.slides().try_for_each(|slide| format.check(slide, size)),
        Some(series) => (0..).zip(series.scenes()).try_for_each(|(number, scene)| {
            let label = series.label(number);
            parts::check(&scene)
                .map_err(|error| error.at(format_args!("with {}", label.trim_start_matches(['-', '_']))))?;
            let format = if scene_has_maps { format.for_part(&scene) } else { format };
            format.check(&scene, size)
        }),
    }
}
