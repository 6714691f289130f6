//! Writes scenes to files.

use std::path::{Path, PathBuf};

use noisefield_engine::{base::progress, export};

use super::{Error, Scene};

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
#[derive(Clone)]
pub struct Export(pub(super) export::Export);

impl Export {
    /// Prepares to write one file, in the format of its extension: `png`, `jpg`, `webp`, `tif`, `tga`, `r16`, `raw`,
    /// `exr`, `npy`, `apng`, `gif`, `mp4`, `webm`, `svg`, `pdf`, `glb`, `obj` or `stl`.
    ///
    /// A format that holds one picture gives numbered files if `export.vary` is set and `export.sheet` is not.
    /// `export.maps`, `export.tiles` and `export.faces` give named files.
    ///
    /// # Errors
    /// Fails if the format is unknown or can't hold this scene, the folder does not exist, or the file is read-only.
    pub fn new(scene: &Scene, path: impl AsRef<Path>) -> Result<Self, Error> {
        export::Export::new(&scene.0, path).map(Self).map_err(Error)
    }

    /// Prepares to write an animation. This works like [`Self::new`], but `name.png` stands for `name-0000.png`,
    /// `name-0001.png` and so on, and an `.npy` is a volume.
    ///
    /// # Errors
    /// Fails when [`Self::new`] does, and also if the format can't hold an animation.
    pub fn animation(scene: &Scene, path: impl AsRef<Path>) -> Result<Self, Error> {
        export::Export::animation(&scene.0, path).map(Self).map_err(Error)
    }

    /// Renders and writes. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// Fails if writing fails, `progress` is cancelled, or an `.mp4` or `.webm` is asked for without ffmpeg. No
    /// partial file is left.
    pub fn run(&self, progress: &Progress) -> Result<Report, Error> {
        let export::Report { files, warnings, notes } = self.0.run(&progress.0).map_err(Error)?;
        Ok(Report { files, warnings, notes })
    }
}

/// What an export did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The files that were written.
    pub files: Vec<PathBuf>,
    /// What the user should know about the files, such as that heights were clipped or a setting was ignored.
    pub warnings: Vec<String>,
    /// The numbers that other programs need with the heights, such as a terrain's size or a planet's sea level.
    pub notes: Vec<String>,
}

/// The progress of one piece of work, which another thread can watch and cancel.
#[derive(Default)]
pub struct Progress(pub(super) progress::Progress);

impl Progress {
    /// Returns how much is done, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        self.0.fraction()
    }

    /// Asks the work to stop, and to leave nothing behind.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}
