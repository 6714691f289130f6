//! A scene and the file to make of it.

use std::{
    io::{Seek, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use super::{
    Estimate, Format, Frames, animation,
    format::Transparency,
    gif_file, pictures, png_file, raw,
    run::{Counted, Run},
    vector::{Drawing, pdf, svg},
    video, warnings,
};
use crate::{
    error::{Error, Result},
    progress::{Abort, Progress},
    safe_write::{self, Staging},
    scene::{Map, Scene},
    view::LAST_STEP,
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
    warnings: Vec<String>,
}

/// What an export did.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The files that it wrote.
    pub files: Vec<PathBuf>,
    /// What the user should know about them, such as that heights were clipped or a setting was ignored.
    pub warnings: Vec<String>,
}

impl Export {
    /// One file, in the format of its extension: `png`, `jpg`, `webp`, `tif`, `tga`, `r16`, `raw`, `exr`,
    /// `npy`, `apng`, `gif`, `mp4`, `webm`, `svg` or `pdf`.
    ///
    /// # Errors
    /// If the format is unknown or can't hold this scene, the folder does not exist, or the file is read-only.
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
        let abilities = format.abilities();
        let mut scene = scene.clone();
        if abilities.maps == [Map::Height] && scene.export.map() == Map::Color {
            scene.export.set_map(Map::Height);
        }
        scene.check()?;
        format.check(&scene)?;
        let frames = Frames::new(&scene);
        if abilities.is_animated && frames.scene(frames.count - 1).view.step > LAST_STEP {
            return Err(Error::invalid(format!("the frames would run past step {LAST_STEP:e}; lower view.step")));
        }
        let warnings = warnings::foreseen(&scene, format);
        scene.export.transparent &= abilities.transparency != Transparency::None;
        if !format.takes_bleed(&scene) {
            scene.export.bleed = 0.0;
        }

        let export = Self { scene, path: path.to_owned(), format, warnings };
        safe_write::destination(&export.file(0))?;
        Ok(export)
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
        safe_write::folder_of(&self.path)
    }

    /// The files that it will write.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let count = if self.format == Format::Sequence { Frames::new(&self.scene).count } else { 1 };
        (0..count).map(|number| self.file(number))
    }

    fn file(&self, number: u32) -> PathBuf {
        if self.format != Format::Sequence {
            return self.path.clone();
        }
        let digits = (Frames::new(&self.scene).count - 1).to_string().len().max(4);
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number:0digits$}.png"));
        self.path.with_file_name(name)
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
        let mut run = Run::new(progress, &bytes_written, &|| false);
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
        if self.format == Format::Sequence && next.exists() {
            warnings.push(format!("frames of a longer sequence are still there, from {} on", next.display()));
        }
        Ok(Report { files, warnings })
    }

    fn write(&self, run: &mut Run) -> Result<()> {
        if self.format.abilities().is_animated {
            let frames = Frames::new(&self.scene);
            run.expect((0..frames.count).map(|number| frames.scene(number)));
        } else {
            run.expect([self.scene.clone()].into_iter());
            run.begin_writing(1);
        }
        let stage = |make: &mut dyn FnMut(&Path) -> Result<Vec<String>>| {
            let staging = Staging::beside(&self.file(0))?;
            let made = make(staging.path()).map_err(|error| error.in_file(&self.path))?;
            made.iter().zip(self.files()).try_for_each(|(name, place)| staging.install(name, &place))
        };
        match self.format {
            Format::Mp4 | Format::Webm => stage(&mut |folder| video::write(run, &self.scene, self.format, folder)),
            Format::Sequence => stage(&mut |folder| animation::write_sequence(run, &self.scene, folder)),
            _ => safe_write::replace_with(&self.path, |file| {
                let mut counted = Counted(file, run.bytes_written);
                self.write_one_file(run, &mut counted)
            }),
        }
    }

    fn write_one_file(&self, run: &mut Run, file: &mut (impl Write + Seek)) -> Result<()> {
        let scene = &self.scene;
        match self.format {
            Format::Png => png_file::write_still(run, scene, file),
            Format::Jpeg => pictures::write_jpeg(run, scene, file),
            Format::Webp => pictures::write_webp(run, scene, file),
            Format::Tiff => pictures::write_tiff(run, scene, file),
            Format::Tga => pictures::write_tga(run, scene, file),
            Format::R16 => raw::write_r16(run, scene, file),
            Format::Exr => raw::write_exr(run, scene, file),
            Format::Npy => raw::write_npy(run, scene, file),
            Format::Apng => animation::write_apng(run, scene, file),
            Format::Gif => gif_file::write(run, scene, file),
            Format::Svg => svg::write(&self.drawing(run)?, run.progress, file),
            Format::Pdf => pdf::write(&self.drawing(run)?, scene.export.bleed, run.progress, file),
            Format::Mp4 | Format::Webm | Format::Sequence => unreachable!("these are made in a folder"),
        }
    }

    fn drawing(&self, run: &mut Run) -> Result<Drawing> {
        let drawing = Drawing::of(&self.scene, &|| run.progress.is_cancelled())?;
        run.progress.check()?;
        run.progress.report(0.7);
        run.shortfall = drawing.shortfall;
        Ok(drawing)
    }

    /// Runs it for a moment, into a folder that is thrown away, and extrapolates.
    pub(crate) fn estimate(&self, abort: Abort) -> Estimate {
        const ENOUGH: Duration = Duration::from_millis(1200);
        const LONGEST: Duration = Duration::from_millis(2500);
        let Ok(folder) = tempfile::tempdir() else { return Estimate::default() };
        let trial = Self { path: folder.path().join("trial"), ..self.clone() };
        let progress = Progress::default();
        let bytes_written = AtomicU64::new(0);
        let started = Instant::now();
        let has_seen_enough = || started.elapsed() > ENOUGH;

        let outcome = thread::scope(|scope| {
            scope.spawn(|| {
                while !progress.is_cancelled() && !abort() && started.elapsed() < LONGEST {
                    thread::sleep(Duration::from_millis(10));
                }
                progress.cancel();
            });
            let outcome = trial.write(&mut Run::new(&progress, &bytes_written, &has_seen_enough));
            progress.cancel();
            outcome
        });
        let seconds = started.elapsed().as_secs_f64();
        let was_cut_short = self.format.abilities().is_animated && progress.fraction() < 0.999_999;
        match outcome {
            Ok(()) if !was_cut_short => Estimate { seconds: Some(seconds), bytes: Some(bytes_written.load(Relaxed)) },
            _ if progress.fraction() == 0.0 => Estimate::default(),
            _ => Estimate { seconds: Some(seconds / progress.fraction()), bytes: progress.expected_bytes() },
        }
    }
}
