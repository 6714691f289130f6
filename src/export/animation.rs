//! Animations, written a frame at a time.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::{Frames, Run, png_file};
use crate::{
    error::{Error, Result},
    render::Alpha,
    scene::Scene,
};

/// The renderer lives on from frame to frame, so a flow only takes the steps between them.
fn each_frame(run: &mut Run, scene: &Scene, mut write: impl FnMut(&mut Run, u32, &Scene) -> Result<()>) -> Result<()> {
    let frames = Frames::new(scene);
    (0..frames.count).try_for_each(|number| {
        run.part = f64::from(number) / f64::from(frames.count)..f64::from(number + 1) / f64::from(frames.count);
        write(run, number, &frames.scene(number))
    })
}

pub fn write_sequence(run: &mut Run, scene: &Scene, folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    each_frame(run, scene, |run, number, frame| {
        let path = folder.join(number.to_string());
        let mut file = BufWriter::new(File::create(&path)?);
        files.push(path);
        png_file::write_still(run, frame, &mut file)?;
        Ok(file.flush()?)
    })?;
    Ok(files)
}

pub fn write_apng(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let mut encoder = png_file::encoder(scene, file)?;
    encoder.set_animated(Frames::new(scene).count, 0).map_err(Error::system)?;
    encoder.set_frame_delay(1, scene.export.fps as u16).map_err(Error::system)?;
    let mut writer = encoder.write_header().map_err(Error::system)?;
    let mut bytes = Vec::new();
    each_frame(run, scene, |run, _, frame| {
        bytes.clear();
        run.color_bands(frame, Alpha::Straight, |pixels| {
            png_file::append_pixels(frame, pixels, &mut bytes);
            Ok(())
        })?;
        // One stream writer for all frames would report success and write a corrupt file.
        writer.write_image_data(&bytes).map_err(Error::system)
    })?;
    writer.finish().map_err(Error::system)
}

pub fn write_gif(run: &mut Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    const QUANTIZER_SPEED: i32 = 10;
    let width = scene.canvas.width as u16;
    let height = scene.canvas.height as u16;
    let mut encoder = gif::Encoder::new(file, width, height, &[]).map_err(Error::system)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(Error::system)?;
    // Delays are whole hundredths of a second. Rounding the start times keeps the total right.
    let start = |number: u32| (100 * number + scene.export.fps / 2) / scene.export.fps;
    let mut bytes = Vec::new();
    each_frame(run, scene, |run, number, frame| {
        bytes.clear();
        run.color_bands(frame, Alpha::Straight, |pixels| {
            bytes.extend(pixels.iter().flat_map(|&[r, g, b, alpha]| if alpha < 128 { [0; 4] } else { [r, g, b, 255] }));
            Ok(())
        })?;
        let mut picture = gif::Frame::from_rgba_speed(width, height, &mut bytes, QUANTIZER_SPEED);
        picture.delay = (start(number + 1) - start(number)) as u16;
        picture.dispose = gif::DisposalMethod::Background;
        encoder.write_frame(&picture).map_err(Error::system)
    })?;
    encoder.into_inner().map(drop).map_err(Error::system)
}

/// ffmpeg works in `folder` on names of ours, so it never sees the user's text.
pub fn write_mp4(run: &mut Run, scene: &Scene, folder: &Path) -> Result<Vec<PathBuf>> {
    let size = scene.canvas.size();
    let fps = scene.export.fps;
    let arguments = format!(
        "-loglevel error -f rawvideo -pix_fmt rgba -s {}x{} -r {fps} -i - -vf scale=out_color_matrix=bt709 -pix_fmt yuv420p \
         -colorspace bt709 -color_primaries bt709 -color_trc bt709 -crf 16 -movflags +faststart video.mp4",
        size.width, size.height
    );
    let log = folder.join("log");
    let mut command = Command::new("ffmpeg");
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(File::create(&log)?);
    let mut ffmpeg = command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::system("an MP4 needs ffmpeg, which is not on the PATH; install it, or use .apng or .gif")
        }
        _ => Error::from(error).at("ffmpeg"),
    })?;

    let mut input = ffmpeg.stdin.take().expect("it was piped");
    // Premultiplied pixels are the picture over black.
    let fed = each_frame(run, scene, |run, _, frame| {
        run.color_bands(frame, Alpha::Premultiplied, |pixels| Ok(input.write_all(pixels.as_flattened())?))
    });
    if run.progress.is_cancelled() {
        ffmpeg.kill()?;
    }
    drop(input);
    let status = ffmpeg.wait()?;
    // Some versions log a failed write and still exit with 0.
    match fs::read_to_string(log)?.lines().next() {
        Some(complaint) => Err(Error::system(complaint).at("ffmpeg")),
        None if !status.success() => Err(Error::system(format!("ffmpeg failed ({status}); is the disk full?"))),
        None => fed.map(|()| vec![folder.join("video.mp4")]),
    }
}
