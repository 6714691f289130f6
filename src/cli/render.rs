//! `noisefield render`.

use std::{
    path::PathBuf,
    sync::mpsc,
    time::{Duration, Instant},
};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts;

use super::{SceneArgs, print, warn};
use crate::{
    error::{Error, Result, excerpt},
    export::{Export, Forecast, Series, volume_sheet},
    param::{MAX_SERIES, path},
    plan::Plan,
    progress::Progress,
    render::analysis::range_in_view,
    scene::{Map, Scene},
    text_file::extension,
};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Render {
    #[command(flatten)]
    source: SceneArgs,
    /// The file to write: .png, .jpg, .webp, .tif, .tga, .r16, .raw, .exr, .npy, .apng, .gif, .mp4, .webm, .svg, .pdf, .glb, .obj or .stl
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Short for canvas.width and canvas.height
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Short for export.map: color, height, normal, albedo, splat, orm, flow, slope, occlusion, drainage, or a layer's name
    #[arg(long, value_name = "M")]
    map: Option<String>,
    /// Set the range from the values in view: export.range for heights and normals, or else color.range
    #[arg(long)]
    fit: bool,
    /// Multiply both sides, rounding to the nearest pixel
    #[arg(long, value_name = "S")]
    scale: Option<f64>,
    /// Write an animation of this many frames; to .png, as numbered files
    #[arg(long, value_name = "N")]
    frames: Option<String>,
    /// Short for export.fps
    #[arg(long, value_name = "F")]
    fps: Option<String>,
    /// Write a series, such as noise.seed=1..20, noise.warp=0..0.8:5 or noise.basis=value,perlin; twice for rows and columns
    #[arg(long, value_name = "KEY=VALUES")]
    vary: Vec<String>,
    /// Write the series, or else the frames, as one picture of columns by rows, or "auto"; --size is then one cell's
    #[arg(long, value_name = "CxR")]
    sheet: Option<String>,
    /// Short for export.gap: the pixels between a sheet's cells
    #[arg(long, value_name = "PIXELS")]
    gap: Option<String>,
    /// Short for export.labels: write each cell's values beneath it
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
    #[arg(long, value_name = "SIDE", value_parser = clap::value_parser!(u16).range(2..=1024), conflicts_with_all = ["size", "scale", "frames", "vary"])]
    volume: Option<u16>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Render {
    fn resize(&self, scene: &mut Scene) -> Result<()> {
        if let Some(size) = &self.size {
            let malformed =
                || Error::invalid(format!("--size takes WxH, such as 1920x1080, not \"{}\"", excerpt(size)));
            let (width, height) = size.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
            scene.set("canvas.width", width)?;
            scene.set("canvas.height", height)?;
        }
        if let Some(scale) = self.scale {
            if !(scale > 0.0 && scale.is_finite()) {
                return Err(Error::invalid(format!("--scale must be a number above 0, not {scale}")));
            }
            let size = scene.canvas.size().scaled(scale);
            scene.set("canvas.width", &size.width.to_string())?;
            scene.set("canvas.height", &size.height.to_string())?;
        }
        Ok(())
    }

    fn scene(&self, original: Scene) -> Result<Scene> {
        let mut scene = self.source.changed(original, |scene| self.resize(scene))?;
        if self.map.is_some() {
            scene.export.channels.clear();
        }
        for (key, value) in [
            ("export.map", &self.map),
            ("export.maps", &self.maps),
            ("export.channels", &self.channels),
            ("export.frames", &self.frames),
            ("export.fps", &self.fps),
            ("export.gap", &self.gap),
        ] {
            value.iter().try_for_each(|value| scene.set(key, value))?;
        }
        scene.export.faces |= self.faces;
        if let Some(tiles) = &self.tiles {
            scene.set_value("export.tiles", grid(tiles, "--tiles takes columns and rows, such as 3x3")?)?;
            scene.export.tile.clear();
        }
        if let Some(side) = self.volume {
            scene.make_volume(side.into())?;
            if self.map.is_none() && self.channels.is_none() {
                scene.export.set_map(Map::Height);
            }
            if !self.is_volume_file() {
                scene.export.sheet = volume_sheet(side.into());
            }
        }
        self.make_series(&mut scene)?;
        Ok(scene)
    }

    fn make_series(&self, scene: &mut Scene) -> Result<()> {
        scene.export.labels |= self.labels;
        match self.vary.len() {
            0 => {}
            1 | 2 => {
                scene.set_value("export.vary", self.vary.clone())?;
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
            scene.export.sheet = [0.0; 2];
            scene.export.sheet = Series::of(scene)?.grid().map(|count| count as f64);
            return Ok(());
        }
        scene.set_value("export.sheet", grid(sheet, "--sheet takes columns and rows, such as 8x8, or auto")?)
    }

    fn is_volume_file(&self) -> bool {
        self.volume.is_some() && extension(&self.output) == "npy" && self.sheet.is_none()
    }

    fn export(&self, scene: &Scene) -> Result<Export> {
        let export = if self.frames.is_some() || self.is_volume_file() {
            Export::animation(scene, &self.output)
        } else {
            Export::new(scene, &self.output)
        }?;
        if self.map.is_some() && export.scene().export.map() != scene.export.map() {
            return Err(Error::invalid("this format holds only heights; colors go to .png").in_file(&self.output));
        }
        Ok(export)
    }

    pub fn run(&self) -> Result<()> {
        let original = self.source.original()?;
        let mut scene = self.scene(original.clone())?;
        let mut export = self.export(&scene)?;
        let mut keys: Vec<String> = self
            .source
            .set
            .iter()
            .filter_map(|setting| Some(setting.split_once('=')?.0.trim().to_lowercase()))
            .collect();
        if self.fit {
            let key = if matches!(export.scene().export.map(), Map::Color | Map::Albedo) && scene.export.maps.is_empty()
            {
                "color.range"
            } else {
                "export.range"
            };
            scene.set_value(key, range_in_view(&scene, &|| false))?;
            export = self.export(&scene)?;
            keys.push(key.into());
        }

        // Before what may be hours of work.
        export.warnings().iter().for_each(|warning| warn(warning));
        for key in keys.iter().filter(|key| is_without_effect(key, &original, &export)) {
            warn(&format!("{key} changes nothing in this picture"));
        }
        if self.fps.is_some() && !export.layout().has_frames() && !export.format().abilities().is_animated {
            warn("--fps is ignored: this is one picture, and --frames makes an animation");
        }

        let progress = Progress::default();
        cancel_on_signals(&progress)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool.build().map_err(Error::system)?;
        let report = with_bar(&progress, || pool.install(|| export.run(&progress)))?;
        report.warnings[export.warnings().len()..].iter().for_each(|warning| warn(warning));
        report.notes.iter().try_for_each(|note| print(&format!("{note}\n")))
    }
}

/// `usage` is the flag's, with an example.
fn grid(text: &str, usage: &str) -> Result<[f64; 2]> {
    let malformed = || Error::invalid(format!("{usage}, not \"{}\"", excerpt(text)));
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or_else(malformed)?;
    let count = |text: &str| text.trim().parse::<f64>().ok().filter(|&count| count > 0.0).ok_or_else(malformed);
    Ok([count(columns)?, count(rows)?])
}

/// Whether a key was changed from the original's value to no end, and no other warning says so.
fn is_without_effect(key: &str, original: &Scene, export: &Export) -> bool {
    // These shape the file as well as its picture.
    let is_exempt = ["canvas.", "export.", "tracks.", "terrain.width", "terrain.height", "view.step", "view.loop"]
        .iter()
        .any(|start| key.starts_with(start));
    // A layer that has just been added had its defaults. Its words show only through its path.
    let is_exempt = is_exempt || [".kind", ".name", ".text", ".align", ".leading"].iter().any(|end| key.ends_with(end));
    let old_value = path::get(original, key).map(|(_, value)| value).or_else(|| path::default(export.scene(), key));
    let Some(old_value) = old_value.filter(|_| !is_exempt) else { return false };
    let mut without = export.scene().clone();
    if !path::set(&mut without, key, &old_value) || without == *export.scene() {
        return false;
    }
    let plans = |scene: &Scene| -> Vec<Plan> {
        match export.layout().series().and_then(|_| Series::of(scene).ok()) {
            Some(series) if series.is_frames() && scene.tracks.is_empty() => {
                vec![Plan::of(scene), Plan::of(&series.scene(series.count() - 1))]
            }
            Some(series) => series.scenes().take(MAX_SERIES).map(|scene| Plan::of(&scene)).collect(),
            None => vec![Plan::of(scene)],
        }
    };
    plans(&without) == plans(export.scene()) && !export.warnings().iter().any(|warning| warning.starts_with(key))
}

fn cancel_on_signals(progress: &Progress) -> Result<()> {
    // `nohup` has hangups ignored, which a handler would undo. It also takes the terminal away.
    #[cfg(unix)]
    let hangup = std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(consts::SIGHUP);
    #[cfg(not(unix))]
    let hangup = None;
    for signal in [consts::SIGINT, consts::SIGTERM].into_iter().chain(hangup) {
        signal_hook::flag::register(signal, progress.cancel_flag())?;
    }
    Ok(())
}

/// The bar draws itself only on a terminal, and only once the work has taken a moment.
fn with_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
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
