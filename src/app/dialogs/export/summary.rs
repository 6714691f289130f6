//! The lines beneath the export dialog's controls. They say why a file can't be written, or what it will hold.

use std::{path::Path, time::Duration};

use egui::Ui;
use noisefield_engine::{
    base::{
        error::{Error, Result, as_sentence},
        platform,
        progress::Progress,
    },
    export::{
        Abilities, Drawing, Estimate, Export, Format, Layout, Order, Series,
        advice::warnings::{likely_clipping, scene_copies},
        paper::millimeters_of,
    },
    scene::{Map, Scene},
    work::jobs::{Jobs, Latest, Priority},
};

use super::purposes::Purpose;

/// The background jobs that compute the details beneath the export dialog's controls.
pub struct Remark {
    /// The warning that the export's range clips some heights, if it does.
    clipping: Latest<Scene, Option<String>>,
    /// The estimate of the export's time and file size.
    estimate: Latest<Order, Estimate>,
    /// The sentence about a plot's pens and the distances that they move.
    plot: Latest<Scene, String>,
}

impl Default for Remark {
    fn default() -> Self {
        // The estimate times a trial export. The trial needs all the cores, because the real export will have them.
        Self { clipping: Latest::default(), estimate: Latest::new(Priority::Snapshot), plot: Latest::default() }
    }
}

impl Remark {
    /// Shows the summary and any warning, or else the error. `is_idle` says that no file is being written.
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
            Err(error) => return show_refusal(ui, purpose, draft, error),
        };
        let details = match purpose {
            Purpose::Plotter if export.format().abilities().is_vector => {
                self.plot.get_fresh(jobs, export.scene(), describe_plot).cloned()
            }
            _ if is_idle => self.estimate(export, jobs),
            _ => None,
        };
        ui.weak(format!("{}{}", summary(purpose, export), details.unwrap_or_default()));
        let clipping = self.clipping(export, jobs).map(|clipping| format!("{clipping}. Fit would keep them"));
        let copies = copies_of_scene(export);
        let warning = export.warnings().iter().find(|&warning| Some(warning) != copies.as_ref());
        if let Some(warning) = clipping.as_ref().or(warning) {
            ui.colored_label(ui.visuals().warn_fg_color, in_plain_words(warning, draft));
        }
    }

    /// Returns a warning if the export's range is likely to clip some heights.
    fn clipping(&mut self, export: &Export, jobs: &Jobs) -> Option<String> {
        let Abilities { has_floats, is_mesh, .. } = export.format().abilities();
        if !matches!(export.scene().map(), Map::Height | Map::Normal) || has_floats || is_mesh {
            return None;
        }
        self.clipping.get(jobs, export.scene(), |scene, progress| likely_clipping(scene, &progress.abort()))?.clone()
    }

    /// Returns a sentence about the export's time and file size, once the estimate is ready.
    fn estimate(&mut self, export: &Export, jobs: &Jobs) -> Option<String> {
        /// The wait before a trial starts. It is long enough to see whether the user is still dragging a control.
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

fn copies_of_scene(export: &Export) -> Option<String> {
    scene_copies(export.scene(), export.format(), export.layout())
}

/// Says how much of a set of files is copies of the scene, if that is notable. Returns whether the user has asked to
/// leave them out.
pub fn offer_to_drop_copies(ui: &mut Ui, export: &Export) -> bool {
    let Some(warning) = copies_of_scene(export) else { return false };
    let (fact, _advice) = warning.split_once(';').unwrap_or_default();
    let row = ui.horizontal_wrapped(|ui| {
        ui.colored_label(ui.visuals().warn_fg_color, in_plain_words(fact, export.scene()));
        ui.small_button("Leave them out").clicked()
    });
    row.inner
}

/// Returns a message of the engine as a sentence that names controls, and not keys.
fn in_plain_words(message: &str, scene: &Scene) -> String {
    as_sentence(&scene.with_labels(message))
}

/// Returns a sentence that says how far the pens draw and travel, or why there are no such figures.
fn describe_plot(scene: &Scene, progress: &Progress) -> String {
    match Drawing::of(scene, &progress.abort()) {
        Err(error) => scene.with_labels(&format!(" Note: {error}.")),
        Ok(_) if scene.export.pen == 0.0 => " With no pen, its shapes are filled and not hatched.".into(),
        Ok(drawing) => {
            let [drawn, traveled] = drawing.lengths().map(|millimeters| millimeters / 1000.0);
            let pens =
                if drawing.pens() == 1 { "One pen draws".into() } else { format!("{} pens draw", drawing.pens()) };
            format!(" {pens} {drawn:.1} m, with {traveled:.1} m of travel in between.")
        }
    }
}

/// Shows why the file can't be written. A scene that does not suit the purpose gets a hint in place of the error.
fn show_refusal(ui: &mut Ui, purpose: Purpose, draft: &Scene, error: &Error) {
    match purpose {
        Purpose::Plotter if !draft.is_lines() => {
            ui.weak("A plotter needs paths to follow, and this scene is made of pixels.")
        }
        Purpose::Animation if !draft.moves() => ui.weak("Nothing moves in this scene yet. Turn on Loop."),
        _ => ui.colored_label(ui.visuals().error_fg_color, error.sentence_with(|message| draft.with_labels(message))),
    };
}

/// Returns a sentence that says what the export holds, such as its size and its number of frames.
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
            let contents = if export.format() == Format::Pdf { "Vectors" } else { &pixels };
            let bleed = if scene.export.bleed > 0.0 { " once the bleed is trimmed off" } else { "" };
            format!("{contents}, which print at {width:.0} × {height:.0} mm{bleed}.")
        }
        Purpose::Plotter => format!("{width:.0} × {height:.0} mm, with one layer for each pen."),
        Purpose::Animation | Purpose::Slides => {
            let seconds = f64::from(count) / scene.export.exact_fps();
            let repeats = scene.view.period > 0 || scene.tracks_round().is_some() && !scene.moves_without_tracks();
            let ending = if repeats && !scene.is_drawing() { ", in a perfect loop" } else { "" };
            format!("{count} frames of {pixels}: {seconds:.1} seconds{ending}.")
        }
        _ if export.format() == Format::Png && scene.export.carries_scene => {
            format!("{pixels}. The PNG carries its scene: open it to come back here.")
        }
        _ => format!("{pixels}."),
    }
}
