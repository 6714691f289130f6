//! `noisefield render`.

use std::{
    path::PathBuf,
    sync::{Arc, mpsc},
    time::Duration,
};

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};

use super::Source;
use crate::{
    error::{Error, Result, excerpt},
    export::Export,
    progress::Progress,
    scene::Scene,
};

#[derive(Args)]
#[command(allow_negative_numbers = true)]
pub struct Render {
    #[command(flatten)]
    source: Source,
    /// The file to write: .png, .r16, .exr, .apng, .gif, .mp4 or .svg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Short for canvas.width and canvas.height
    #[arg(long, value_name = "WxH")]
    size: Option<String>,
    /// Short for export.map: color, height or normal
    #[arg(long, value_name = "M")]
    map: Option<String>,
    /// Multiply both sides, rounding to the nearest pixel
    #[arg(long, value_name = "S")]
    scale: Option<f64>,
    /// Write an animation of this many frames; to .png, as numbered files
    #[arg(long, value_name = "N")]
    frames: Option<String>,
    /// Short for export.fps
    #[arg(long, value_name = "F")]
    fps: Option<String>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

impl Render {
    fn scene(&self) -> Result<Scene> {
        let mut scene = self.source.load()?;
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
        for (key, value) in [("export.map", &self.map), ("export.frames", &self.frames), ("export.fps", &self.fps)] {
            value.iter().try_for_each(|value| scene.set(key, value))?;
        }
        Ok(scene)
    }

    pub fn run(&self) -> Result<()> {
        let scene = self.scene()?;
        let export = if self.frames.is_some() {
            Export::animation(&scene, &self.output)
        } else {
            Export::new(&scene, &self.output)
        }?;
        if self.map.is_some() && export.scene().export.map != scene.export.map {
            return Err(Error::invalid("this format holds only heights; colors go to .png").in_file(&self.output));
        }

        let progress = Arc::new(Progress::default());
        let to_cancel = progress.clone();
        ctrlc::set_handler(move || to_cancel.cancel()).map_err(Error::system)?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads.map_or(0, usize::from));
        let pool = pool.build().map_err(Error::system)?;

        let report = with_bar(&progress, || pool.install(|| export.run(&progress)))?;
        for warning in report.warnings {
            eprintln!("warning: {warning}");
        }
        Ok(())
    }
}

/// The bar draws itself only on a terminal, and only once the work has taken a moment.
fn with_bar<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    const TICKS: u64 = 1000;
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        // Dropping this, by a panic too, ends the bar.
        let _working = working;
        scope.spawn(move || {
            let style =
                ProgressStyle::with_template("{wide_bar} {percent:>3}%  {eta} left").expect("the template is valid");
            let bar = ProgressBar::new(TICKS).with_style(style);
            while finished.recv_timeout(Duration::from_millis(100)) == Err(mpsc::RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction() * TICKS as f64) as u64);
            }
            bar.finish_and_clear();
        });
        work()
    })
}
