//! A scene and the file to make of it.

use std::{
    path::{Path, PathBuf},
    sync::atomic::AtomicU64,
};

use serde::{Deserialize, Serialize};

use super::{
    Format, Layout, Pairing, Series, format::Transparency, layout::Page, notes, run::Run, sheet::Sheet, warnings,
};
use crate::{
    error::{Error, Result},
    geometry::Size,
    platform::{self, files, safe_write},
    progress::Progress,
    scene::{Map, Mode, Scene},
    text_file::extension,
};

/// A scene and a file to make of it, checked and ready to run.
///
/// ```
/// use noisefield::{Export, Progress, Scene};
///
/// # let folder = tempfile::tempdir().unwrap();
/// let path = folder.path().join("clouds.png");
/// let scene = Scene::preset("clouds")?;
/// Export::new(&scene, &path)?.run(&Progress::default())?;
/// assert_eq!(Scene::open(&path)?, scene);
/// # Ok::<(), noisefield::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Export {
    pub(super) order: Order,
    pub(super) scene: Scene,
    pub(super) format: Format,
    pub(super) layout: Layout,
    pub(super) page: Page,
    pub(super) warnings: Vec<String>,
}

/// What was asked for. A helper is handed this, and makes the same export of it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Order {
    scene: Scene,
    pub(super) path: PathBuf,
    wants_frames: bool,
    pairing: Option<Pairing>,
}

impl Order {
    /// The same for any file of its format.
    pub fn in_folder(&self, folder: &Path) -> Self {
        Self { path: folder.join("trial").with_extension(extension(&self.path)), ..self.clone() }
    }
}

/// What an export did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The files that it wrote.
    pub files: Vec<PathBuf>,
    /// What the user should know about them, such as that heights were clipped or a setting was ignored.
    pub warnings: Vec<String>,
    /// The numbers that other programs need with its heights, such as a terrain's size or a planet's sea level.
    pub notes: Vec<String>,
}

impl Export {
    /// One file, in the format of its extension: `png`, `jpg`, `webp`, `tif`, `tga`, `r16`, `raw`, `exr`,
    /// `npy`, `apng`, `gif`, `mp4`, `webm`, `svg`, `pdf`, `glb`, `obj` or `stl`. With `export.vary` and no `export.sheet`, a format that holds one picture
    /// gives numbered files, and `export.maps`, `export.tiles` and `export.faces` give named ones.
    ///
    /// # Errors
    /// If the format is unknown or can't hold this scene, the folder does not exist, or the file is read-only.
    pub fn new(scene: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(scene, path.as_ref(), false, None)
    }

    /// An animation. As [`Self::new`], but `name.png` stands for `name-0000.png`, `name-0001.png`
    /// and so on, and an `.npy` is a volume.
    ///
    /// # Errors
    /// As for [`Self::new`], and if the format can't hold an animation.
    pub fn animation(scene: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::checked(scene, path.as_ref(), true, None)
    }

    /// Two scenes as one picture, which then carries neither. The size and the export's settings are those of `scene`.
    pub(crate) fn comparison(scene: &Scene, pairing: &Pairing, path: impl AsRef<Path>) -> Result<Self> {
        let mut scene = scene.clone();
        scene.export.carries_scene = false;
        Self::checked(&scene, path.as_ref(), false, Some(pairing))
    }

    fn checked(scene: &Scene, path: &Path, wants_frames: bool, pairing: Option<&Pairing>) -> Result<Self> {
        let export =
            Self::of(&Order { scene: scene.clone(), path: path.into(), wants_frames, pairing: pairing.cloned() })?;
        safe_write::destination(&export.file(0))?;
        Ok(export)
    }

    pub(crate) fn of(order @ Order { scene, path, wants_frames, pairing }: &Order) -> Result<Self> {
        let format = Format::of(path)?;
        if platform::IS_PAGE && matches!(format, Format::Mp4 | Format::Webm) {
            return Err(Error::invalid(
                "a video needs ffmpeg, which a page can't run; use APNG or GIF, or the desktop app",
            ));
        }
        let abilities = format.abilities();
        let mut scene = scene.clone();
        if abilities.maps == [Map::Height] && scene.export.map() == Map::Color {
            scene.export.set_map(Map::Height);
        }
        scene.check_parts()?;
        let lay_out = |scene: &Scene| match pairing {
            Some(_) if abilities.is_animated || abilities.is_vector => {
                Err(Error::invalid("a comparison is one picture of pixels; use .png"))
            }
            Some(pairing) => Sheet::of_pair(scene, pairing).map(Layout::Sheet),
            None => Layout::of(scene, format, *wants_frames),
        };

        let asked = lay_out(&scene)?;
        let warnings = warnings::foreseen(&scene, format, &asked);
        if !warnings::takes_bleed(&scene, format, &asked) {
            scene.export.bleed = 0.0;
        }
        check_pictures(&scene, format, &asked)?;
        scene.export.transparent &= abilities.transparency != Transparency::None;

        let layout = lay_out(&scene)?;
        Ok(Self { order: order.clone(), page: layout.page(&scene), scene, format, layout, warnings })
    }

    pub(crate) fn order(&self) -> &Order {
        &self.order
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Of one file, or of one frame.
    pub(crate) fn size(&self) -> Size {
        self.format.stored_size(self.page.size)
    }

    /// As the file will show it.
    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn format(&self) -> Format {
        self.format
    }

    /// Those of the report's that are known already.
    pub(crate) fn warnings(&self) -> &[String] {
        &self.warnings
    }

    pub(crate) fn folder(&self) -> &Path {
        safe_write::folder_of(&self.order.path)
    }

    /// The files that it will write.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let count = if let Layout::Numbered(series) = &self.layout { series.count() } else { 1 };
        (0..count).map(|number| self.file(number))
    }

    pub(super) fn file(&self, number: u32) -> PathBuf {
        let Layout::Numbered(series) = &self.layout else { return self.order.path.clone() };
        let mut name = self.order.path.file_stem().unwrap_or_default().to_owned();
        let digits = (series.count() - 1).to_string().len().max(4);
        name.push(match series {
            Series::Listed(parts) if number < series.count() => {
                let (scene, ending) = &parts[number as usize];
                let format = self.format.for_part(scene);
                format!(
                    "{ending}.{}",
                    if format == self.format { extension(&self.order.path) } else { format.extension().into() }
                )
            }
            _ => format!("-{number:0digits$}.{}", extension(&self.order.path)),
        });
        self.order.path.with_file_name(name)
    }

    /// Renders and writes. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// If writing fails, `progress` is cancelled, or an `.mp4` or `.webm` is asked for without ffmpeg. No
    /// partial file is left.
    pub fn run(&self, progress: &Progress) -> Result<Report> {
        let files: Vec<PathBuf> = self.files().collect();
        files.iter().try_for_each(|file| safe_write::destination(file).map(drop))?;
        safe_write::clear_abandoned(self.folder());
        let bytes_written = AtomicU64::new(0);
        let mut run = Run::new(self.page, progress, &bytes_written, &|| false);
        // Ctrl-C also reaches ffmpeg, whose failure is then no news.
        self.write(&mut run).or_else(|error| progress.check().and(Err(error)))?;
        progress.report(1.0);

        let mut warnings = self.warnings.clone();
        warnings.extend(run.shortfall.map(|shortfall| shortfall.to_string()));
        if run.clipped_heights > 0 {
            warnings.push(warnings::clipped_heights(run.clipped_heights as f64 / run.heights as f64));
        }
        if self.scene.export.map() == Map::Normal {
            warnings.extend(warnings::likely_clipping(&self.scene, &|| false));
        }
        let next = self.file(files.len() as u32);
        if matches!(self.layout, Layout::Numbered(Series::Frames(_) | Series::Varied { .. })) && files::exists(&next) {
            warnings.push(format!("frames of a longer sequence are still there, from {} on", next.display()));
        }
        let is_one_land =
            !self.format.abilities().is_mesh && self.scene.export.vary.is_empty() && !self.layout.has_frames();
        let notes = if self.scene.export.has_heights() && is_one_land {
            notes::of_heights(&self.scene, self.format, &|| progress.is_cancelled())
        } else {
            Vec::new()
        };
        Ok(Report { files, warnings, notes })
    }
}

/// Every picture has to suit the format, before any is rendered.
fn check_pictures(scene: &Scene, format: Format, layout: &Layout) -> Result<()> {
    let size = layout.size(scene);
    let scene_has_maps = !scene.export.maps.is_empty();
    match layout.series() {
        Some(Series::Frames(_)) if !scene.moves() => {
            let key = if scene.mode == Mode::Planet { "view.loop to spin it" } else { "view.rate to make it change" };
            let still = if scene.export.grid().is_some() { "vary a key" } else { "export a still .png" };
            Err(Error::invalid(format!("nothing moves in this scene; set {key}, or {still}")))
        }
        None | Some(Series::Frames(_)) => format.check(scene, size),
        Some(series) => (0..).zip(series.scenes()).try_for_each(|(number, scene)| {
            let label = series.label(number);
            scene
                .check_parts()
                .map_err(|error| error.at(format_args!("with {}", label.trim_start_matches(['-', '_']))))?;
            if scene_has_maps { format.for_part(&scene) } else { format }.check(&scene, size)
        }),
    }
}
