//! The loop that writes a series one frame at a time, and the APNG writer.

use std::io::Write;

use crate::{
    base::error::{Error, Result},
    export::{
        Series,
        run::Run,
        writers::{png_file, still_formats::full_picture},
    },
    scene::Scene,
};

/// Calls `write` with the number and the scene of each frame. A trial run may stop early.
pub fn each_frame(
    run: &mut Run,
    series: &Series,
    mut write: impl FnMut(&mut Run, u32, &Scene) -> Result<()>,
) -> Result<()> {
    run.begin_frames(series.count());
    for number in 0..series.count() {
        let frame = run.turn_to_frame(series, number);
        write(run, number, &frame)?;
        if !series.has_even_effort() {
            run.progress.report(f64::from(number + 1) / f64::from(series.count()));
        }
        run.forecast_size();
        if (run.has_seen_enough)() {
            break;
        }
    }
    Ok(())
}

pub fn write_apng(run: &mut Run, scene: &Scene, series: &Series, file: &mut impl Write) -> Result<()> {
    let mut encoder = png_file::encoder(scene, run.page, file);
    encoder.set_animated(series.count(), 0).map_err(Error::system)?;
    let [frames, seconds] = scene.export.frame_rate();
    encoder.set_frame_delay(seconds as u16, frames as u16).map_err(Error::system)?;
    let mut writer = encoder.write_header().map_err(Error::system)?;
    each_frame(run, series, |run, _, frame| {
        // One stream writer for all frames would report success and write a corrupt file.
        writer.write_image_data(&full_picture(run, frame, run.page.has_alpha)?).map_err(Error::system)
    })?;
    // ffmpeg takes the file for a still if its first frame starts past 2 KB.
    png_file::write_scene(scene, &mut writer)?;
    writer.finish().map_err(Error::system)
}
