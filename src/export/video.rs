//! MP4 and WebM, encoded by ffmpeg.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    process::{Child, Stdio},
    sync::atomic::Ordering::Relaxed,
    thread,
};

use super::{Format, Series, animation::each_frame, run::Run};
use crate::{
    error::{Error, Result},
    geometry::Size,
    platform,
    render::Alpha,
    scene::Scene,
};

/// An encoder holds back a few dozen frames, so at first its file says little of the whole.
const FRAMES_TO_JUDGE_SIZE_BY: u32 = 200;

fn arguments(scene: &Scene, has_alpha: bool, format: Format, name: &str) -> String {
    let Size { width, height } = scene.canvas.size();
    let stored = format.stored_size(scene.canvas.size());
    let pixel_format = if format == Format::Webm && has_alpha { "yuva420p" } else { "yuv420p" };
    let codec = match format {
        Format::Webm => "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1",
        _ => "-c:v libx264 -crf 16 -movflags +faststart",
    };
    // ffmpeg 7.1 and later take the color tags only from the frames, and earlier ones only from the flags.
    format!(
        "-loglevel error -xerror -f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i - \
         -vf crop={stored_width}:{stored_height}:0:0,scale=out_color_matrix=bt709:out_range=tv,format={pixel_format},\
         setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv \
         -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv {codec} {name}",
        fps = scene.export.fps,
        stored_width = stored.width,
        stored_height = stored.height,
    )
}

fn start(arguments: &str, folder: &Path) -> Result<Child> {
    let mut command = platform::program("ffmpeg");
    command.args(arguments.split(' ')).current_dir(folder);
    // A log on the same disk would stay empty just when that disk is full.
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::system("this needs ffmpeg, which is not on the PATH; install it, or use .apng or .gif")
        }
        _ => Error::from(error).at("ffmpeg"),
    })
}

/// ffmpeg works in `folder` on a name of ours, so it never sees the user's text. Gives that name.
pub fn write(run: &mut Run, scene: &Scene, series: &Series, format: Format, folder: &Path) -> Result<Vec<String>> {
    let name = format!("video.{}", format.extension());
    let note_size =
        |run: &Run| run.bytes_written.store(fs::metadata(folder.join(&name)).map_or(0, |file| file.len()), Relaxed);
    let mut ffmpeg = start(&arguments(scene, run.page.has_alpha, format, &name), folder)?;
    let mut input = ffmpeg.stdin.take().expect("it was piped");
    let log = ffmpeg.stderr.take().expect("it was piped");
    let log = thread::spawn(|| io::read_to_string(log));

    // Premultiplied pixels are the picture over black.
    let alpha = if format == Format::Webm { Alpha::Straight } else { Alpha::Premultiplied };
    let fed = each_frame(run, series, |run, number, frame| {
        if number >= FRAMES_TO_JUDGE_SIZE_BY {
            note_size(run);
        }
        run.color_bands(frame, alpha, |pixels| Ok(input.write_all(pixels.as_flattened())?))
    });
    #[allow(clippy::drop_non_drop, reason = "on a page there is no pipe to close")]
    drop(input);
    while ffmpeg.try_wait()?.is_none() {
        if run.progress.is_cancelled() {
            ffmpeg.kill()?;
        }
        thread::sleep(std::time::Duration::from_millis(10));
    }
    let status = ffmpeg.wait()?;
    run.progress.check()?;

    // Some versions log a failed write and still exit with 0.
    match log.join().expect("reading does not panic")?.lines().next() {
        Some(complaint) if complaint.contains("Unknown encoder") => {
            return Err(Error::system(format!(
                "ffmpeg: {complaint}; install a build that has it, or use another format"
            )));
        }
        Some(complaint) => return Err(Error::system(complaint).at("ffmpeg")),
        None if !status.success() => return Err(Error::system(format!("ffmpeg failed ({status}); is the disk full?"))),
        None => fed?,
    }
    File::options().write(true).open(folder.join(&name))?.sync_all()?;
    note_size(run);
    run.forecast_size();
    Ok(vec![name])
}
