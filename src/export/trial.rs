//! What an export will be like, without its files.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use web_time::Instant;

use super::{Estimate, Export, Layout, Order, layout::Page, run::Run};
use crate::{geometry::Size, platform::files, progress::Progress, render::Alpha};

impl Order {
    /// A sheet's premultiplied pixels, at about the size that fits in `room`.
    pub fn miniature(&self, room: Size, progress: &Progress) -> Option<(Size, Vec<[u8; 4]>)> {
        let export = Export::of(self).ok()?;
        let Layout::Sheet(sheet) = export.layout() else { return None };
        let sheet = sheet.shrunk(room);
        let bytes_written = AtomicU64::new(0);
        let mut run = Run::new(Page { size: sheet.size(), ..export.page }, progress, &bytes_written, &|| false);
        run.sheet = Some(&sheet);
        let mut pixels = Vec::new();
        let rendered = run.color_bands(export.scene(), Alpha::Premultiplied, |band| {
            pixels.extend_from_slice(band);
            progress.check()
        });
        rendered.ok().map(|()| (sheet.size(), pixels))
    }

    /// Runs it for a moment, into a folder that is thrown away, and extrapolates.
    pub fn estimate(&self, progress: &Progress) -> Estimate {
        const ENOUGH: Duration = Duration::from_millis(1200);
        const LONGEST: Duration = Duration::from_millis(2500);
        let Ok(folder) = files::scratch_folder() else { return Estimate::default() };
        let Ok(trial) = Export::of(&self.in_folder(folder.path())) else { return Estimate::default() };
        let progress = progress.part_for(LONGEST);
        let bytes_written = AtomicU64::new(0);
        let started = Instant::now();
        let has_seen_enough = || started.elapsed() > ENOUGH;

        let outcome = trial.write(&mut Run::new(trial.page, &progress, &bytes_written, &has_seen_enough));
        let seconds = started.elapsed().as_secs_f64();
        let was_cut_short =
            matches!(trial.layout(), Layout::Film(_) | Layout::Numbered(_)) && progress.fraction() < 0.999_999;
        match outcome {
            Ok(()) if !was_cut_short => Estimate { seconds: Some(seconds), bytes: Some(bytes_written.load(Relaxed)) },
            _ if progress.fraction() == 0.0 => Estimate::default(),
            _ => Estimate { seconds: Some(seconds / progress.fraction()), bytes: progress.expected_bytes() },
        }
    }
}
