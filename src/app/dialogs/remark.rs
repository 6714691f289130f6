//! The lines under the export dialog's controls: why a file can't be written, or what it will be.

use std::{path::Path, time::Duration};

use egui::Ui;

use super::purposes::Purpose;
use crate::{
    error::{Error, Result},
    export::{
        Abilities, Drawing, Estimate, Export, Format, Layout, Order, Series, paper::millimeters_of,
        warnings::likely_clipping,
    },
    jobs::{Jobs, Latest, Priority},
    param::path,
    platform,
    progress::Progress,
    scene::{Map, Scene},
};

pub struct Remark {
    clipping: Latest<Scene, Option<String>>,
    estimate: Latest<Order, Estimate>,
    plot: Latest<Scene, String>,
}

impl Default for Remark {
    fn default() -> Self {
        // A trial needs all the cores, as the export will have them.
        Self { clipping: Latest::default(), estimate: Latest::new(Priority::Snapshot), plot: Latest::default() }
    }
}

impl Remark {
    /// `is_idle` is whether no file is being written.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        purpose: Purpose,
        draft: &Scene,
        export: &Result<Export>,
        is_idle: bool,
        jobs: &Jobs,
    ) {
        ui.spacing_mut().item_spacing.y = 2.0;
        let export = match export {
            Ok(export) => export,
            Err(error) => return refusal(ui, purpose, draft, error),
        };
        let details = match purpose {
            Purpose::Plotter => self.plot.get_fresh(jobs, export.scene(), plot_lengths).cloned(),
            _ => is_idle.then(|| self.estimate(export, jobs)).flatten(),
        };
        ui.weak(format!("{}{}", summary(purpose, export), details.unwrap_or_default()));
        let clipping = self.clipping(export, jobs).map(|clipping| format!("{clipping}. Fit would keep them"));
        if let Some(warning) = clipping.as_ref().or(export.warnings().first()) {
            ui.colored_label(ui.visuals().warn_fg_color, format!("{}.", with_labels(warning, draft)));
        }
    }

    fn clipping(&mut self, export: &Export, jobs: &Jobs) -> Option<String> {
        let Abilities { has_floats, is_mesh, .. } = export.format().abilities();
        if !matches!(export.scene().export.map(), Map::Height | Map::Normal) || has_floats || is_mesh {
            return None;
        }
        self.clipping.get(jobs, export.scene(), |scene, progress| likely_clipping(scene, &progress.abort()))?.clone()
    }

    fn estimate(&mut self, export: &Export, jobs: &Jobs) -> Option<String> {
        /// Long enough to see whether the hand is still moving.
        const PAUSE: Duration = Duration::from_millis(300);
        let estimate =
            *self.estimate.get_fresh(jobs, &export.order().in_folder(Path::new("")), |order, progress| {
                platform::sleep(PAUSE);
                if progress.is_cancelled() { Estimate::default() } else { order.estimate(progress) }
            })?;
        let size = estimate.size().map(|size| format!(" and {size}")).unwrap_or_default();
        Some(format!(" It takes about {}{size}.", estimate.time()?))
    }
}

/// A message names keys, for the command line's sake. Here they go by the names of their controls.
fn with_labels(message: &str, scene: &Scene) -> String {
    let labelled = |word: &str| {
        let key = word.trim_end_matches([',', ';', ':', '.']);
        path::get(scene, key)
            .map_or_else(|| word.into(), |(param, _)| word.replace(key, &format!("\"{}\"", param.label)))
    };
    message.split(' ').map(labelled).collect::<Vec<_>>().join(" ")
}

fn plot_lengths(scene: &Scene, progress: &Progress) -> String {
    match Drawing::of(scene, &progress.abort()) {
        Err(error) => format!(" Note: {error}."),
        Ok(_) if scene.export.pen == 0.0 => " With no pen, its shapes are filled and not hatched.".into(),
        Ok(drawing) => {
            let [drawn, traveled] = drawing.lengths().map(|millimeters| millimeters / 1000.0);
            let pens =
                if drawing.pens() == 1 { "One pen draws".into() } else { format!("{} pens draw", drawing.pens()) };
            format!(" {pens} {drawn:.1} m, with {traveled:.1} m of travel in between.")
        }
    }
}

fn refusal(ui: &mut Ui, purpose: Purpose, draft: &Scene, error: &Error) {
    match purpose {
        Purpose::Plotter if !draft.is_lines() => {
            ui.weak("A plotter needs paths to follow, and this scene is made of pixels.")
        }
        Purpose::Animation if !draft.moves() => ui.weak("Nothing moves in this scene yet. Turn on Loop."),
        _ => ui.colored_label(ui.visuals().error_fg_color, with_labels(&error.to_string(), draft)),
    };
}

fn summary(purpose: Purpose, export: &Export) -> String {
    let scene = export.scene();
    let [width, height] = millimeters_of(scene);
    let size = export.size();
    let pixels = format!("{} × {} pixels", size.width, size.height);
    let count = export.layout().series().map_or(1, Series::count);
    match purpose {
        _ if purpose != Purpose::Comparison
            && let Layout::Sheet(sheet) = export.layout() =>
        {
            let [columns, rows] = sheet.grid();
            let noun = if purpose == Purpose::Animation { "frames" } else { "pictures" };
            format!("{count} {noun} in {columns} columns and {rows} rows: {pixels}.")
        }
        Purpose::Engine if export.format().abilities().is_mesh => format!("{} × {} vertices.", size.width, size.height),
        Purpose::Engine if matches!(export.layout(), Layout::Film(_)) => format!("{count} slices of {pixels}."),
        Purpose::Engine if count > 1 => format!("{count} files of {pixels}."),
        Purpose::Series => format!("{count} pictures of {pixels}."),
        Purpose::Print => {
            let made_of = if export.format() == Format::Pdf { "Vectors" } else { &pixels };
            let bleed = if scene.export.bleed > 0.0 { " once the bleed is trimmed off" } else { "" };
            format!("{made_of}, which print at {width:.0} × {height:.0} mm{bleed}.")
        }
        Purpose::Plotter => format!("{width:.0} × {height:.0} mm, with one layer for each pen."),
        Purpose::Animation => {
            let seconds = f64::from(count) / f64::from(scene.export.fps);
            let ending = if scene.view.period > 0 && !scene.is_drawing() { ", in a perfect loop" } else { "" };
            format!("{count} frames of {pixels}: {seconds:.1} seconds{ending}.")
        }
        _ if export.format() == Format::Png && scene.export.carries_scene => {
            format!("{pixels}. The PNG carries its scene: open it to come back here.")
        }
        _ => format!("{pixels}."),
    }
}
