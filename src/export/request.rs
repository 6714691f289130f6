//! A scene and the file to make of it.

use std::{
    fs::File,
    io::{BufWriter, Seek, Write},
    path::{Path, PathBuf},
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    thread,
    time::{Duration, Instant},
};

use super::{
    Estimate, Format, Layout, Pairing, Series, animation,
    format::Transparency,
    gif_file,
    layout::Page,
    mesh::{self, Mesh},
    notes, pictures, png_file, raw,
    run::{Counted, Run},
    sheet::Sheet,
    vector::{Drawing, pdf, svg},
    video, warnings,
};
use crate::{
    error::{Error, Result},
    geometry::Size,
    progress::{Abort, Progress},
    render::Alpha,
    safe_write::{self, Staging},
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
    scene: Scene,
    path: PathBuf,
    format: Format,
    layout: Layout,
    page: Page,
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
        let format = Format::of(path)?;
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
            None => Layout::of(scene, format, wants_frames),
        };

        let asked = lay_out(&scene)?;
        let warnings = warnings::foreseen(&scene, format, &asked);
        if !warnings::takes_bleed(&scene, format, &asked) {
            scene.export.bleed = 0.0;
        }
        check_pictures(&scene, format, &asked)?;
        scene.export.transparent &= abilities.transparency != Transparency::None;

        let layout = lay_out(&scene)?;
        let export = Self { page: layout.page(&scene), scene, path: path.to_owned(), format, layout, warnings };
        safe_write::destination(&export.file(0))?;
        Ok(export)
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
        safe_write::folder_of(&self.path)
    }

    /// The files that it will write.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        let count = if let Layout::Numbered(series) = &self.layout { series.count() } else { 1 };
        (0..count).map(|number| self.file(number))
    }

    fn file(&self, number: u32) -> PathBuf {
        let Layout::Numbered(series) = &self.layout else { return self.path.clone() };
        let mut name = self.path.file_stem().unwrap_or_default().to_owned();
        let digits = (series.count() - 1).to_string().len().max(4);
        name.push(match series {
            Series::Listed(parts) if number < series.count() => {
                let (scene, ending) = &parts[number as usize];
                let format = self.format.for_part(scene);
                format!(
                    "{ending}.{}",
                    if format == self.format { extension(&self.path) } else { format.extension().into() }
                )
            }
            _ => format!("-{number:0digits$}.{}", extension(&self.path)),
        });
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
        if matches!(self.layout, Layout::Numbered(Series::Frames(_) | Series::Varied { .. })) && next.exists() {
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

    fn begin<'a>(&'a self, run: &mut Run<'a>) {
        match self.layout.series() {
            Some(series) => run.expect(series.scenes()),
            None => run.expect([self.scene.clone()].into_iter()),
        }
        run.begin_writing(self.layout.series().map_or(1, Series::count));
        if let Layout::Sheet(sheet) = &self.layout {
            run.sheet = Some(sheet);
        }
    }

    fn write<'a>(&'a self, run: &mut Run<'a>) -> Result<()> {
        self.begin(run);
        let stage = |make: &mut dyn FnMut(&Path) -> Result<Vec<String>>| {
            let staging = Staging::beside(&self.file(0))?;
            let made = make(staging.path()).map_err(|error| error.in_file(&self.path))?;
            made.iter().zip(self.files()).try_for_each(|(name, place)| staging.install(name, &place))
        };
        match (&self.layout, self.format) {
            (Layout::Film(series), Format::Mp4 | Format::Webm) => {
                stage(&mut |folder| video::write(run, &self.scene, series, self.format, folder))
            }
            (Layout::Numbered(series), _) => stage(&mut |folder| self.write_numbered(run, series, folder)),
            (layout, format) => safe_write::replace_with(&self.path, |file| {
                let file = &mut Counted(file, run.bytes_written);
                match layout {
                    Layout::Film(series) if format == Format::Gif => gif_file::write(run, &self.scene, series, file),
                    Layout::Film(series) if format == Format::Npy => raw::write_volume(run, series, file),
                    Layout::Film(series) => animation::write_apng(run, &self.scene, series, file),
                    _ => self.write_still(run, &self.scene, file),
                }
            }),
        }
    }

    /// Gives the names of the files that it made in `folder`.
    fn write_numbered(&self, run: &mut Run, series: &Series, folder: &Path) -> Result<Vec<String>> {
        let mut names = Vec::new();
        animation::each_frame(run, series, |run, number, scene| {
            let mut file = Counted(BufWriter::new(File::create(folder.join(number.to_string()))?), run.bytes_written);
            names.push(number.to_string());
            run.page = Page::of(scene);
            self.write_still(run, scene, &mut file)?;
            Ok(file.flush()?)
        })?;
        Ok(names)
    }

    fn write_still(&self, run: &mut Run, scene: &Scene, file: &mut (impl Write + Seek)) -> Result<()> {
        let mesh = |has_colors| Mesh::of(scene, has_colors, &|| run.progress.is_cancelled());
        match self.format.for_part(scene) {
            Format::Glb => mesh::write_glb(&mesh(true), run.progress, file),
            Format::Obj => mesh::write_obj(&mesh(true), run.progress, file),
            Format::Stl => mesh::write_stl(mesh(false), run.progress, file),
            Format::Png => png_file::write_still(run, scene, file),
            Format::Jpeg => pictures::write_jpeg(run, scene, file),
            Format::Webp => pictures::write_webp(run, scene, file),
            Format::Tiff => pictures::write_tiff(run, scene, file),
            Format::Tga => pictures::write_tga(run, scene, file),
            Format::R16 => raw::write_r16(run, scene, file),
            Format::Exr => raw::write_exr(run, scene, file),
            Format::Npy => raw::write_npy(run, scene, file),

            Format::Svg => svg::write(&self.drawing(run, scene)?, run.progress, file),
            Format::Pdf => pdf::write(&self.drawing(run, scene)?, scene.export.bleed, run.progress, file),
            Format::Apng | Format::Gif | Format::Mp4 | Format::Webm => unreachable!("these hold a series"),
        }
    }

    fn drawing(&self, run: &mut Run, scene: &Scene) -> Result<Drawing> {
        let drawing = Drawing::of(scene, &|| run.progress.is_cancelled())?;
        run.progress.check()?;
        run.progress.report(
            (run.progress.fraction() + 0.7 / f64::from(self.layout.series().map_or(1, Series::count))).min(1.0),
        );
        run.shortfall = run.shortfall.or(drawing.shortfall);
        Ok(drawing)
    }

    /// A sheet's premultiplied pixels, at about the size that fits in `room`.
    pub(crate) fn miniature(&self, room: Size, abort: Abort) -> Option<(Size, Vec<[u8; 4]>)> {
        let Layout::Sheet(sheet) = &self.layout else { return None };
        let sheet = sheet.shrunk(room);
        let progress = Progress::default();
        let bytes_written = AtomicU64::new(0);
        let mut run = Run::new(Page { size: sheet.size(), ..self.page }, &progress, &bytes_written, abort);
        run.sheet = Some(&sheet);
        let mut pixels = Vec::new();
        let rendered = run.color_bands(&self.scene, Alpha::Premultiplied, |band| {
            pixels.extend_from_slice(band);
            if abort() { Err(Error::cancelled()) } else { Ok(()) }
        });
        rendered.ok().map(|()| (sheet.size(), pixels))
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
            let outcome = trial.write(&mut Run::new(self.page, &progress, &bytes_written, &has_seen_enough));
            progress.cancel();
            outcome
        });
        let seconds = started.elapsed().as_secs_f64();
        let was_cut_short =
            matches!(self.layout, Layout::Film(_) | Layout::Numbered(_)) && progress.fraction() < 0.999_999;
        match outcome {
            Ok(()) if !was_cut_short => Estimate { seconds: Some(seconds), bytes: Some(bytes_written.load(Relaxed)) },
            _ if progress.fraction() == 0.0 => Estimate::default(),
            _ => Estimate { seconds: Some(seconds / progress.fraction()), bytes: progress.expected_bytes() },
        }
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
