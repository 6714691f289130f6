//! Other programs open what we write. They are not on every machine, so `.ci/run` asks for these tests.

mod common;

use common::{Folder, printed};

const SCENE: &str = "--preset clouds --size 160x90 --set view.rate=1 --set color.dither=false";

/// All frames, as ffmpeg decodes them.
fn decoded(folder: &Folder, name: &str, pixel_format: &str) -> Vec<u8> {
    let arguments = format!("-v error -i {name} -fps_mode passthrough -f rawvideo -pix_fmt {pixel_format} -");
    let output = folder.command("ffmpeg", &arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn mean_difference(a: &[u8], b: &[u8]) -> f64 {
    assert!(a.len() == b.len() && !a.is_empty());
    a.iter().zip(b).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / a.len() as f64
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_sees_the_same_frames_in_every_animation() {
    let folder = Folder::new();
    folder.succeeds(&format!("render {SCENE} --frames 8 -o a.png"));
    let frames = decoded(&folder, "a-%04d.png", "rgb24");
    assert_eq!(frames.len(), 8 * 160 * 90 * 3);
    for (name, tolerance) in [("a.apng", 0.0), ("a.gif", 3.0), ("a.mp4", 4.0)] {
        folder.succeeds(&format!("render {SCENE} --frames 8 -o {name}"));
        assert!(mean_difference(&decoded(&folder, name, "rgb24"), &frames) <= tolerance, "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_sees_the_same_heights_in_every_format() {
    let folder = Folder::new();
    for name in ["a.png", "a.r16", "a.exr"] {
        folder.succeeds(&format!("render {SCENE} --map height -o {name}"));
    }
    let levels = decoded(&folder, "a.png", "gray16le");
    let floats = decoded(&folder, "a.exr", "grayf32le");
    assert!(levels == folder.read("a.r16") && floats.len() == 2 * levels.len());
    for (&level, &float) in levels.as_chunks().0.iter().zip(floats.as_chunks().0) {
        assert!((f32::from(u16::from_le_bytes(level)) / 32_767.5 - 1.0 - f32::from_le_bytes(float)).abs() < 2e-5);
    }
}

#[test]
#[ignore = "needs rsvg-convert"]
fn librsvg_draws_a_plot_as_we_do() {
    let folder = Folder::new();
    folder.succeeds("render --preset plotter -o a.svg");
    folder.succeeds("render --preset plotter -o ours.png");
    let convert = "--width 3508 --height 2480 --background-color #faf6ec -o theirs.png a.svg";
    printed(folder.command("rsvg-convert", convert).output().unwrap());
    let [ours, theirs] = ["ours.png", "theirs.png"].map(|name| image::open(folder.path(name)).unwrap().into_rgb8());
    assert!(mean_difference(&ours, &theirs) < 2.0);
}
