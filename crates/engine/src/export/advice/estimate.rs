//! Previews an export and estimates its cost, without writing the user's files.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Duration,
};

use web_time::Instant;

use crate::{
    base::{geometry::Size, platform::files, progress::Progress},
    export::{Estimate, Export, Layout, Order, run::Run, series::layout::Page},
    render::Alpha,
};

impl Order {
    /// Returns a sheet's premultiplied pixels, shrunk to about `max_size`. Returns `None` if the order is not a valid
    /// sheet, or if it was cancelled.
    pub fn miniature(&self, max_size: Size, progress: &Progress) -> Option<(Size, Vec<[u8; 4]>)> {
        let export = Export::of(self).ok()?;
        let Layout::Sheet(sheet) = export.layout() else { return None };
        let sheet = sheet.shrunk(max_size);
        let bytes_written = AtomicU64::new(0);
        let mut run = Run::new(Page { size: sheet.size(), ..export.page }, progress, &bytes_written, &|| false);
        run.sheet = Some(&sheet);
        let mut pixels = Vec::new();
        let rendered = run.color_bands(export.scene(), Alpha::Premultiplied, &mut |band| {
            pixels.extend_from_slice(band);
            progress.check()
        });
        rendered.ok().map(|()| (sheet.size(), pixels))
    }

    /// Runs the export for a moment in a scratch folder, and extrapolates its time and size.
    pub fn estimate(&self, progress: &Progress) -> Estimate {
        // A series stops at the first frame after `ENOUGH`. Any trial is cancelled after `LONGEST`.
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
