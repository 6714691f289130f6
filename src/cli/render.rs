//! The command `noisefield render`, which exports a scene or a deck to a file.

use std::{
    path::PathBuf,
    sync::mpsc,
    time::{Duration, Instant},
};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use noisefield_engine::{
    base::{
        error::{Error, Result, excerpt},
        progress::Progress,
        text_file::extension,
    },
    deck::Deck,
    export::{Export, Forecast, Format, Series, parts, volume_sheet},
    model::page::CanvasSettings,
    render::analysis::range_in_view,
    scene::{Map, Scene, keys},
};
use signal_hook::consts;

use super::{SceneArgs, print, warn};

// The doc comments on these fields are the help text.
#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Render {
    #[command(flatten)]
    source: SceneArgs,
    #[arg(short, long, value_name = "FILE", help = format!("The file to write: {}", Format::list_for_help()))]
    output: PathBuf,
    /// Short for canvas.width and canvas.height; within 0.2% of the scene's shape, the drawing stays the same
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Short for export.map: color, height, normal, albedo, splat, orm, flow, channels, slope, occlusion, drainage,
    /// wear, sediment, lake, or a layer's name
    #[arg(long, value_name = "M")]
    map: Option<String>,
    /// Set the range from the values in view: export.range for heights and normals, or else color.range
    #[arg(long)]
    fit: bool,
    /// Multiply both sides, rounding to the nearest pixel; the drawing stays the same
    #[arg(long, value_name = "S")]
    scale: Option<f64>,
    /// Write an animation of this many frames; to .png, as numbered files
    #[arg(long, value_name = "N")]
    frames: Option<String>,
    /// Short for export.fps
    #[arg(long, value_name = "F")]
    fps: Option<String>,
    /// Write a series, such as noise.seed=1..20, noise.warp=0..0.8:5 or noise.basis=value,perlin; twice for rows and
    /// columns
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// Write the series, or else the frames, as one picture of columns by rows, or "auto"; --size is then one cell's
    #[arg(long, value_name = "CxR")]
    sheet: Option<String>,
    /// Short for export.gap: the pixels between a sheet's cells
    #[arg(long, value_name = "PIXELS")]
    gap: Option<String>,
    /// Write each cell's values beneath it (export.labels), or in a film the changing values or the slides' titles
    /// (export.captions)
    #[arg(long)]
    labels: bool,
    /// Write a set of maps, such as height,normal,albedo,splat, as name-height.png and so on
    #[arg(long, value_name = "M,M", conflicts_with = "map")]
    maps: Option<String>,
    /// Pack layers, derived names or numbers from 0 to 1 into one picture
    #[arg(long, value_name = "R,G,B[,A]", conflicts_with = "map")]
    channels: Option<String>,
    /// Cut one picture into tiles, named by column and row; --size is then one tile's
    #[arg(long, value_name = "CxR")]
    tiles: Option<String>,
    /// Write a planet's six cube faces, as name-px.png and so on
    #[arg(long)]
    faces: bool,
    /// Write a cube of noise that tiles along all three axes: as an .npy, or as a sheet of slices
    #[arg(
        long,
        value_name = "SIDE",
        value_parser = clap::value_parser!(u16).range(2..=1024),
        conflicts_with_all = ["size", "scale", "frames", "vary"]
    )]
    volume: Option<u16>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Render {
    /// Applies `--size` and then `--scale`. The drawing stays, unless `--size` asks for another shape.
    fn resize(&self, scene: &mut Scene) -> Result<()> {
        // With tiles these flags size one tile, and the drawing has the shape of all of them together.
        let is_tiled = self.tiles.is_some() || scene.export.tile_grid().is_some();
        let keep_drawing = |scene: &mut Scene, mut canvas: CanvasSettings| {
            if !is_tiled {
                canvas.resize(scene.canvas.size());
                scene.canvas = canvas;
            }
        };
        if let Some(size) = &self.size {
            let malformed =
                || Error::invalid(format!("--size takes WxH, such as 1920x1080, not \"{}\"", excerpt(size)));
            let (width, height) = size.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
            let before = scene.canvas.clone();
            scene.set(keys::canvas::WIDTH, width)?;
            scene.set(keys::canvas::HEIGHT, height)?;
            if before.is_near_shape_of(scene.canvas.size()) {
                keep_drawing(scene, before);
            }
        }
        if let Some(scale) = self.scale {
            if !(scale > 0.0 && scale.is_finite()) {
                return Err(Error::invalid(format!("--scale must be a number above 0, not {scale}")));
            }
            let before = scene.canvas.clone();
            let size = before.size().scaled(scale);
            scene.set(keys::canvas::WIDTH, &size.width.to_string())?;
            scene.set(keys::canvas::HEIGHT, &size.height.to_string())?;
            keep_drawing(scene, before);
        }
        Ok(())
    }

    /// Returns the scene with every flag applied except `--fit`.
    fn scene(&self, original: Scene) -> Result<Scene> {
        let mut scene = self.source.changed(original, |scene| self.resize(scene))?;
        if self.map.is_some() {
            scene.export.channels.clear();
        }
        for (key, value) in [
            (keys::export::MAP, &self.map),
            (keys::export::MAPS, &self.maps),
            (keys::export::CHANNELS, &self.channels),
            (keys::export::FRAMES, &self.frames),
            (keys::export::FPS, &self.fps),
            (keys::export::GAP, &self.gap),
        ] {
            if let Some(value) = value {
                scene.set(key, value)?;
            }
        }
        scene.export.faces |= self.faces;
        if let Some(tiles) = &self.tiles {
            scene.set_value(keys::export::TILES, parse_grid(tiles, "--tiles takes columns and rows, such as 3x3")?)?;
            scene.export.tile.clear();
        }
        if let Some(side) = self.volume {
            parts::make_volume(&mut scene, side.into())?;
            if self.map.is_none() && self.channels.is_none() {
                scene.export.set_map(Map::Height);
            }
            if !self.is_volume_file() {
                scene.export.sheet = volume_sheet(side.into());
            }
        }
        self.apply_series_flags(&mut scene)?;
        Ok(scene)
    }

    /// Applies `--labels`, `--vary` and `--sheet`.
    fn apply_series_flags(&self, scene: &mut Scene) -> Result<()> {
        if Format::of(&self.output).is_ok_and(|format| format.abilities().is_animated) {
            scene.export.captions |= self.labels;
        } else {
            scene.export.labels |= self.labels;
        }
        match self.vary.len() {
            0 => {}
            1 | 2 => {
                scene.set_value(keys::export::VARY, self.vary.clone())?;
                scene.export.picks.clear();
            }
            _ => return Err(Error::invalid("--vary can be given twice: for rows, and for columns")),
        }
        if self.frames.is_some() && !scene.export.vary.is_empty() {
            return Err(Error::invalid(
                "--frames and --vary each make a series, and a file holds one; varying view.step gives frames too",
            ));
        }
        let Some(sheet) = &self.sheet else { return Ok(()) };
        if sheet.eq_ignore_ascii_case("auto") {
            // The old grid is cleared first, because it would set the number of frames.
            scene.export.sheet = [0.0; 2];
            scene.export.sheet = Series::of(scene)?.grid().map(|count| count as f64);
            return Ok(());
        }
        scene.set_value(keys::export::SHEET, parse_grid(sheet, "--sheet takes columns and rows, such as 8x8, or auto")?)
    }

    /// Returns whether the volume goes to one `.npy` with three axes, and not to a sheet of slices.
    fn is_volume_file(&self) -> bool {
        self.volume.is_some() && extension(&self.output) == "npy" && self.sheet.is_none()
    }

    fn export(&self, scene: &Scene) -> Result<Export> {
        let export = if self.frames.is_some() || self.is_volume_file() {
            Export::animation(scene, &self.output)
        } else {
            Export::new(scene, &self.output)
        }?;
        if self.map.is_some() && export.scene().map() != scene.map() {
            return Err(Error::invalid("this format holds only heights; colors go to .png").in_file(&self.output));
        }
        Ok(export)
    }

    pub fn run(&self) -> Result<()> {
        let deck = if self.source.is_link_to_one_picture() { None } else { self.source.deck()? };
        let export = match deck {
            Some(deck) => self.prepare_deck(&deck)?,
            None => self.prepare_scene()?,
        };
        let progress = Progress::default();
        cancel_on_signals(&progress)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool.build().map_err(Error::system)?;
        let report = with_progress_bar(&progress, || pool.install(|| export.run(&progress)))?;
        // The report starts with the warnings that have been printed already.
        for warning in &report.warnings[export.warnings().len()..] {
            warn(warning);
        }
        report.notes.iter().try_for_each(|note| print(&format!("{note}\n")))
    }

    /// Returns the export of a deck's film, and prints its warnings.
    fn prepare_deck(&self, deck: &Deck) -> Result<Export> {
        let Self { map, frames, sheet, gap, maps, channels, tiles, .. } = self;
        let has_scene_flag = [map, frames, sheet, gap, maps, channels, tiles].iter().any(|flag| flag.is_some());
        if has_scene_flag || self.fit || self.faces || self.volume.is_some() || !self.vary.is_empty() {
            return Err(Error::invalid("a deck's film takes only --size, --scale, --fps, --labels and --threads"));
        }
        let export = Export::slides(deck, &self.scene(deck.film_settings())?, &self.output)?;
        export.warnings().iter().for_each(|warning| warn(warning));
        Ok(export)
    }

    /// Returns the export of a scene, and prints its warnings.
    fn prepare_scene(&self) -> Result<Export> {
        let original = self.source.original()?;
        let mut scene = self.scene(original.clone())?;
        let mut export = self.export(&scene)?;
        self.source.check_not_overwritten(export.files())?;
        let mut changed_keys = self.keys_set_by_user();
        if self.fit {
            let fits_colors = matches!(export.scene().map(), Map::Color | Map::Albedo) && scene.export.maps.is_empty();
            let key = if fits_colors { keys::color::RANGE } else { keys::export::RANGE };
            scene.set_value(key, range_in_view(&scene, &|| false))?;
            export = self.export(&scene)?;
            changed_keys.push(key.to_string());
        }
        // The warnings come first, because the work may take hours.
        self.print_early_warnings(&export, &original, &changed_keys);
        Ok(export)
    }

    /// Returns the keys that `--set` names, in lower case.
    fn keys_set_by_user(&self) -> Vec<String> {
        let settings = self.source.set.iter().filter_map(|setting| setting.split_once('='));
        settings.map(|(key, _)| key.trim().to_lowercase()).collect()
    }

    /// Prints the warnings that are known before anything is rendered.
    fn print_early_warnings(&self, export: &Export, original: &Scene, changed_keys: &[String]) {
        for warning in export.warnings() {
            warn(warning);
        }
        for key in changed_keys.iter().filter(|key| export.ignores_change(key, original)) {
            warn(&format!("{key} changes nothing in this picture"));
        }
        if self.fps.is_some() && !export.layout().has_frames() && !export.format().abilities().is_animated {
            warn("--fps is ignored: this is one picture, and --frames makes an animation");
        }
    }
}

/// Parses columns and rows, such as "3x2". `usage` starts the error message: it names the flag and gives an example.
fn parse_grid(text: &str, usage: &str) -> Result<[f64; 2]> {
    let malformed = || Error::invalid(format!("{usage}, not \"{}\"", excerpt(text)));
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
    let count = |text: &str| text.trim().parse::<f64>().ok().filter(|&count| count > 0.0).ok_or_else(malformed);
    Ok([count(columns)?, count(rows)?])
}

/// Makes Ctrl-C and a request to terminate cancel the export, so that it can remove its partial files.
fn cancel_on_signals(progress: &Progress) -> Result<()> {
    // `nohup` ignores hangups, and a handler would undo that. It also redirects stderr, which is how we detect it.
    #[cfg(unix)]
    let hangup = std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(consts::SIGHUP);
    #[cfg(not(unix))]
    let hangup = None;
    for signal in [consts::SIGINT, consts::SIGTERM].into_iter().chain(hangup) {
        signal_hook::flag::register(signal, progress.cancel_flag())?;
    }
    Ok(())
}

/// Runs `work` while another thread draws a progress bar. The bar appears only on a terminal, and only once the work
/// has taken a moment.
fn with_progress_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    const TICKS: u64 = 1000;
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // Dropping this, by a panic too, ends the bar.
        let _working = working;
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%  {msg}").expect("the template is valid");
            let bar = ProgressBar::new(TICKS).with_style(style);
            let started = Instant::now();
            let mut forecast = Forecast::default();
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * TICKS as f64) as u64);
                bar.set_message(forecast.update(started.elapsed(), progress).to_string());
            }
            bar.finish_and_clear();
        });
        work()
    })
}
