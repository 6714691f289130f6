//! MP4, WebM and ProRes, encoded by ffmpeg.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    process::{Child, Stdio},
    sync::atomic::Ordering::Relaxed,
    thread,
};

use crate::{
    base::{
        error::{Error, Result},
        geometry::Size,
        platform,
    },
    export::{Format, Series, run::Run, series::animation::each_frame},
    render::Alpha,
    scene::Scene,
};

/// The frames to send before the file's size is used for a forecast. An encoder holds back a few dozen frames.
const MIN_FRAMES_FOR_SIZE: u32 = 200;

/// How the frames of a video are compressed.
struct Codec {
    /// The arguments that choose ffmpeg's encoder and its quality.
    arguments: &'static str,
    /// ffmpeg's name for the layout of opaque pixels.
    opaque_pixels: &'static str,
    /// The layout of pixels with alpha, if the codec has one.
    translucent_pixels: Option<&'static str>,
}

impl Codec {
    /// Returns the codec of a format, which must be a video.
    fn of(format: Format) -> Self {
        match format {
            Format::Mp4 => Self {
                arguments: "-c:v libx264 -crf 16 -movflags +faststart",
                opaque_pixels: "yuv420p",
                translucent_pixels: None,
            },
            Format::Webm => Self {
                arguments: "-c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1",
                opaque_pixels: "yuv420p",
                translucent_pixels: Some("yuva420p"),
            },
            Format::Mov => Self {
                arguments: "-c:v prores_ks -profile:v 4444 -vendor apl0",
                opaque_pixels: "yuv444p10le",
                translucent_pixels: Some("yuva444p10le"),
            },
            Format::Png
            | Format::Jpeg
            | Format::Webp
            | Format::Tiff
            | Format::Tga
            | Format::R16
            | Format::Raw
            | Format::Exr
            | Format::Npy
            | Format::Apng
            | Format::Gif
            | Format::Svg
            | Format::Pdf
            | Format::Glb
            | Format::Obj
            | Format::Stl => unreachable!("ffmpeg does not write these"),
        }
    }
}

/// Returns ffmpeg's arguments, separated by spaces. `name` must not contain a space.
fn arguments(scene: &Scene, has_alpha: bool, format: Format, name: &str) -> String {
    let Size { width, height } = scene.canvas.size();
    let stored = format.stored_size(scene.canvas.size());
    let Codec { arguments: codec, opaque_pixels, translucent_pixels } = Codec::of(format);
    let pixel_format = if has_alpha { translucent_pixels.unwrap_or(opaque_pixels) } else { opaque_pixels };
    let [frames, seconds] = scene.export.frame_rate();
    // ffmpeg 7.1 and later take the color tags only from the frames, and earlier ones only from the flags.
    format!(
        "-loglevel error -xerror -f rawvideo -pix_fmt rgba -s {width}x{height} -r {frames}/{seconds} -i - \
         -vf crop={stored_width}:{stored_height}:0:0,scale=out_color_matrix=bt709:out_range=tv,format={pixel_format},\
         setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv \
         -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv {codec} {name}",
        stored_width = stored.width,
        stored_height = stored.height,
    )
}

fn start_ffmpeg(arguments: &str, folder: &Path) -> Result<Child> {
    let mut command = platform::program("ffmpeg");
    command.args(arguments.split(' ')).current_dir(folder);
    // The log goes to a pipe. A log file on the same disk would stay empty just when that disk is full.
    command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => {
            Error::system("this needs ffmpeg, which is not on the PATH; install it, or use .apng or .gif")
        }
        _ => Error::from(error).at("ffmpeg"),
    })
}

/// Encodes the series into `folder`, and returns the file's name. The name is fixed, so ffmpeg never sees the user's
/// text.
pub fn write(run: &mut Run, scene: &Scene, series: &Series, format: Format, folder: &Path) -> Result<Vec<String>> {
    let name = format!("video.{}", format.extension());
    let record_size =
        |run: &Run| run.bytes_written.store(fs::metadata(folder.join(&name)).map_or(0, |file| file.len()), Relaxed);
    let mut ffmpeg = start_ffmpeg(&arguments(scene, run.page.has_alpha, format, &name), folder)?;
    let mut input = ffmpeg.stdin.take().expect("it was piped");
    let log = ffmpeg.stderr.take().expect("it was piped");
    let log = thread::spawn(|| io::read_to_string(log));

    // Premultiplied pixels are the picture over black.
    let alpha = if Codec::of(format).translucent_pixels.is_some() { Alpha::Straight } else { Alpha::Premultiplied };
    let frames_sent = each_frame(run, series, |run, number, frame| {
        if number >= MIN_FRAMES_FOR_SIZE {
            record_size(run);
        }
        run.color_bands(frame, alpha, &mut |pixels| Ok(input.write_all(pixels.as_flattened())?))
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
        Some(message) if message.contains("Unknown encoder") => {
            return Err(Error::system(format!(
                "ffmpeg: {message}; install a build that has it, or use another format"
            )));
        }
        Some(message) => return Err(Error::system(message).at("ffmpeg")),
        None if !status.success() => return Err(Error::system(format!("ffmpeg failed ({status}); is the disk full?"))),
        None => frames_sent?,
    }
    File::options().write(true).open(folder.join(&name))?.sync_all()?;
    record_size(run);
    run.forecast_size();
    Ok(vec![name])
}
