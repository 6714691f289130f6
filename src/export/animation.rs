//! Animations, written a frame at a time.

use std::{
    fs::File,
    io::{BufWriter, Write},
    path::Path,
};

use super::{
    Frames,
    pictures::whole_picture,
    png_file,
    run::{Counted, Run},
};
use crate::{
    error::{Error, Result},
    scene::Scene,
};

pub fn each_frame(
    run: &mut Run,
    scene: &Scene,
    mut write: impl FnMut(&mut Run, u32, &Scene) -> Result<()>,
) -> Result<()> {
    let frames = Frames::new(scene);
    run.begin_writing(frames.count);
    for number in 0..frames.count {
        write(run, number, &frames.scene(number))?;
        run.forecast_size();
        if (run.has_seen_enough)() {
            break;
        }
    }
    Ok(())
}

/// Gives the names of the files that it made in `folder`.
pub fn write_sequence(run: &mut Run, scene: &Scene, folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    each_frame(run, scene, |run, number, frame| {
        let mut file = Counted(BufWriter::new(File::create(folder.join(number.to_string()))?), run.bytes_written);
        names.push(number.to_string());
        png_file::write_still(run, frame, &mut file)?;
        Ok(file.flush()?)
    })?;
    Ok(names)
}

pub fn write_apng(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let mut encoder = png_file::encoder(scene, file)?;
    encoder.set_animated(Frames::new(scene).count, 0).map_err(Error::system)?;
    encoder.set_frame_delay(1, scene.export.fps as u16).map_err(Error::system)?;
    let mut writer = encoder.write_header().map_err(Error::system)?;
    each_frame(run, scene, |run, _, frame| {
        // One stream writer for all frames would report success and write a corrupt file.
        writer.write_image_data(&whole_picture(run, frame, frame.is_translucent())?).map_err(Error::system)
    })?;
    writer.finish().map_err(Error::system)
}
