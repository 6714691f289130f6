//! Files: what can be written, progress, cancelling, and never leaving half of one.

mod animation;
mod bands;
mod format;
mod frames;
pub mod paper;
mod png_file;

mod raw;
mod svg;
#[cfg(test)]
mod tests;

use std::{
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

pub use format::Format;
pub use frames::Frames;

pub use raw::{height_level, is_clipped};

use crate::{
    error::{Error, Result},
    progress::Progress,
    render::Renderer,
    scene::{Map, Scene},
    text_file::behind_links,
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
    scene: Scene,
    path: PathBuf,
    format: Format,
}

/// What an export did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The files that it wrote.
    pub files: Vec<PathBuf>,
    /// What the user should know about them, such as that heights were clipped.
    pub warnings: Vec<String>,
}

impl Export {
    /// One file, in the format of its extension: `png`, `r16`, `exr`, `apng`, `gif`, `mp4` or `svg`.
    ///
    /// # Errors
    /// If the format is unknown or can't hold this scene, or the folder does not exist.
    pub fn new(scene: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::in_format(scene, path.as_ref(), Format::of(path.as_ref())?)
    }

    /// An animation. As [`Self::new`], but `name.png` stands for `name-0000.png`, `name-0001.png`
    /// and so on.
    ///
    /// # Errors
    /// As for [`Self::new`], and if the format can't hold an animation.
    pub fn animation(scene: &Scene, path: impl AsRef<Path>) -> Result<Self> {
        Self::in_format(scene, path.as_ref(), Format::of(path.as_ref())?.animated()?)
    }

    fn in_format(scene: &Scene, path: &Path, format: Format) -> Result<Self> {
        let mut scene = scene.clone();
        if format.holds_only_heights() && scene.export.map == Map::Color {
            scene.export.map = Map::Height;
        }
        scene.check()?;
        format.check(&scene)?;
        let export = Self { scene, path: path.to_owned(), format };
        if path.is_dir() {
            return Err(Error::invalid("this is a folder; name a file").in_file(path));
        }
        if !export.folder().is_dir() {
            return Err(Error::invalid(format!("the folder {} does not exist", export.folder().display())));
        }
        Ok(export)
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    pub(crate) fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    /// The files that it will write.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        if self.format != Format::Sequence {
            return vec![self.path.clone()];
        }
        (0..Frames::new(&self.scene).count).map(|number| self.numbered(number)).collect()
    }

    fn numbered(&self, frame: u32) -> PathBuf {
        let digits = (Frames::new(&self.scene).count - 1).to_string().len().max(4);
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{frame:0digits$}.png"));
        self.path.with_file_name(name)
    }

    /// Renders and writes. An old file is replaced only once the new one is complete.
    ///
    /// # Errors
    /// If writing fails, `progress` is cancelled, or an `.mp4` is asked for without ffmpeg. No
    /// partial file is left.
    pub fn run(&self, progress: &Progress) -> Result<Report> {
        let files = self.files();
        let mut run = Run { renderer: Renderer::default(), progress, part: 0.0..1.0, measured: 0, clipped: 0 };
        let scene = &self.scene;
        let outcome = match self.format {
            Format::Png => self.replace(|file| png_file::write_still(&mut run, scene, file)),
            Format::R16 => self.replace(|file| raw::write_r16(&mut run, scene, file)),
            Format::Exr => self.replace(|file| raw::write_exr(&mut run, scene, file)),
            Format::Apng => self.replace(|file| animation::write_apng(&mut run, scene, file)),
            Format::Gif => self.replace(|file| animation::write_gif(&mut run, scene, file)),
            Format::Svg => self.replace(|file| svg::write(&run, scene, file)),
            Format::Mp4 => self.write_via_folder(&files, |folder| animation::write_mp4(&mut run, scene, folder)),
            Format::Sequence => {
                self.write_via_folder(&files, |folder| animation::write_sequence(&mut run, scene, folder))
            }
        };
        // Ctrl-C also reaches ffmpeg, whose failure is then no news.
        outcome.or_else(|error| run.progress.check().and(Err(error.in_file(&self.path))))?;
        progress.report(1.0);

        let clipping = (run.clipped > 0).then(|| clipping_warning(run.clipped as f64 / run.measured as f64));
        let unevenness = self.format.is_animated().then(|| Frames::new(scene).warning()).flatten();
        let next = self.numbered(files.len() as u32);
        let leftovers = (self.format == Format::Sequence && next.exists())
            .then(|| format!("frames of a longer sequence are still there, from {} on", next.display()));
        Ok(Report { files, warnings: [clipping, unevenness, leftovers].into_iter().flatten().collect() })
    }

    fn replace(&self, write: impl FnOnce(&mut BufWriter<AtomicWriteFile>) -> Result<()>) -> Result<()> {
        let mut file = BufWriter::with_capacity(1 << 16, AtomicWriteFile::open(behind_links(&self.path))?);
        write(&mut file)?;
        file.flush()?;
        Ok(file.into_parts().0.commit()?)
    }

    /// Lets `write` make its files in a folder beside their places, and then moves them there.
    fn write_via_folder(&self, places: &[PathBuf], write: impl FnOnce(&Path) -> Result<Vec<PathBuf>>) -> Result<()> {
        if let Some(folder) = places.iter().find(|place| place.is_dir()) {
            return Err(Error::invalid(format!("the folder {} is in the way", folder.display())));
        }
        let folder = tempfile::Builder::new().prefix(".noisefield-").tempdir_in(self.folder())?;
        for (made, place) in write(folder.path())?.iter().zip(places) {
            std::fs::rename(made, behind_links(place))?;
        }
        Ok(())
    }
}

pub fn clipping_warning(fraction: f64) -> String {
    let percent = if fraction < 0.001 { "under 0.1".into() } else { format!("{:.1}", 100.0 * fraction) };
    format!("{percent}% of the heights lie outside export.range, and are clipped")
}

/// An export in progress.
struct Run<'a> {
    renderer: Renderer,
    progress: &'a Progress,
    /// The part of the whole that the picture in hand makes up.
    part: std::ops::Range<f64>,
    /// How many heights were written, and how many of them were out of range.
    measured: u64,
    clipped: u64,
}
