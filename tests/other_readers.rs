//! Other programs open what we write. They are not on every machine, so `.ci/run` asks for these tests.

mod common;

use common::{Folder, printed};

const SCENE: &str = "--preset clouds --size 160x90 --set view.rate=1 --set color.dither=false";

/// Returns the pixels of all frames, as ffmpeg decodes them.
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
    for (name, tolerance) in [("a.apng", 0.0), ("a.gif", 3.0), ("a.mp4", 4.0), ("a.webm", 4.0)] {
        folder.succeeds(&format!("render {SCENE} --frames 8 -o {name}"));
        assert!(mean_difference(&decoded(&folder, name, "rgb24"), &frames) <= tolerance, "{name}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_sees_the_same_heights_in_every_format() {
    let folder = Folder::new();
    for name in ["a.png", "a.r16", "a.exr", "a.tif"] {
        folder.succeeds(&format!("render --preset caustics --size 160x90 --map height -o {name}"));
    }
    let levels = decoded(&folder, "a.png", "gray16le");
    let floats = decoded(&folder, "a.exr", "grayf32le");
    assert!(levels == decoded(&folder, "a.tif", "gray16le"));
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

#[test]
#[ignore = "needs rsvg-convert"]
fn fat_lines_end_square_in_an_svg_too() {
    let folder = Folder::new();
    folder.succeeds("render --preset ribbons --size 1600x900 -o a.svg");
    folder.succeeds("render --preset ribbons --size 1600x900 --set export.transparent=true -o ours.png");
    printed(folder.command("rsvg-convert", "--width 1600 --height 900 -o theirs.png a.svg").output().unwrap());
    let inked =
        |name| image::open(folder.path(name)).unwrap().into_rgba8().pixels().map(|pixel| pixel[3]).collect::<Vec<_>>();
    let difference = mean_difference(&inked("ours.png"), &inked("theirs.png"));
    assert!(difference < 1.0, "{difference}");
}

#[test]
#[ignore = "needs ImageMagick"]
fn imagemagick_sees_the_same_picture_in_every_format_and_keeps_a_pngs_scene() {
    let folder = Folder::new();
    let pixels = |name: &str| folder.command("convert", &format!("{name} -depth 8 rgba:-")).output().unwrap().stdout;
    let describe = |arguments: &str| printed(folder.command("identify", arguments).output().unwrap());
    for (scene, names) in [
        ("--preset welcome", &["a.webp", "a.tif", "a.tga", "a.jpg"][..]),
        ("--set color.palette=[\"#ff000040\",\"#0000ffff\"]", &["a.webp", "a.tif", "a.tga"]),
    ] {
        folder.succeeds(&format!("render {scene} --size 161x90 -o a.png"));
        for name in names {
            folder.succeeds(&format!("render a.png -o {name}"));
            let tolerance = if *name == "a.jpg" { 2.0 } else { 0.0 };
            assert!(mean_difference(&pixels(&format!("{name} -auto-orient")), &pixels("a.png")) <= tolerance, "{name}");
        }
    }
    assert_eq!(describe("-format %Q,%[jpeg:sampling-factor] a.jpg"), "95,1x1,1x1,1x1");
    folder.succeeds("render a.png --set export.dpi=300 -o a.tif");
    assert!(describe("-quiet -format %x a.tif").starts_with("300"));

    // Version 7 carries the scene over by itself, and version 6 has to be handed it.
    let mut convert = folder.command("convert", "a.png -resize 50% -set noisefield");
    printed(convert.args([&folder.succeeds("scene a.png"), "b.png"]).output().unwrap());
    assert_eq!(folder.succeeds("scene b.png"), folder.succeeds("scene a.png"));
}

#[test]
#[ignore = "needs NumPy"]
fn numpy_loads_the_values() {
    let folder = Folder::new();
    folder.succeeds("render --size 5x3 --set view.span=5 --set view.center=[0.3,0.4] -o a.npy");
    let script = "import numpy; a = numpy.load('a.npy'); print(a.dtype, *a.shape, a[0, 4])";
    let loaded = printed(folder.command("/usr/bin/python3", "-c").arg(script).output().unwrap());
    let value: f64 = loaded.trim().strip_prefix("float32 3 5 ").unwrap().parse().unwrap();
    assert!((value - printed(folder.run("sample", "2.3 -0.6")).trim().parse::<f64>().unwrap()).abs() < 1e-5);
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_is_even_h264_with_srgb_tags_and_a_webm_keeps_its_alpha() {
    let folder = Folder::new();
    let output = folder.run("render --preset fire --size 161x91 --frames 3 -o a.mp4", "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("this one is 160x90"));
    let entries = "stream=codec_name,width,height,color_range,color_space,color_transfer,color_primaries";
    let probed = folder.command("ffprobe", &format!("-v error -show_entries {entries} -of csv=p=0 a.mp4")).output();
    assert_eq!(printed(probed.unwrap()).trim(), "h264,160,90,tv,bt709,iec61966-2-1,bt709");

    folder.succeeds("render --preset fire --size 161x91 --frames 3 --set color.palette=#ff800040 -o a.webm");
    let decode = "-v error -c:v libvpx-vp9 -i a.webm -f rawvideo -pix_fmt rgba -";
    let pixels = folder.command("ffmpeg", decode).output().unwrap().stdout;
    assert!(mean_difference(&pixels, &[255, 128, 0, 64].repeat(161 * 91 * 3)) < 2.0);
}

#[test]
#[ignore = "needs ffmpeg"]
fn prores_keeps_its_alpha_and_videos_have_exact_fractional_rates() {
    let folder = Folder::new();
    let probe = |name: &str| {
        let entries = "stream=codec_name,profile,pix_fmt,r_frame_rate,nb_frames";
        printed(
            folder
                .command("ffprobe", &format!("-v error -show_entries {entries} -of csv=p=0 {name}"))
                .output()
                .unwrap(),
        )
    };
    folder
        .succeeds("render --preset fire --size 161x91 --frames 3 --fps 23.976 --set color.palette=#ff800040 -o a.mov");
    assert_eq!(probe("a.mov").trim(), "prores,4444,yuva444p12le,24000/1001,3");
    let pixels = folder.command("ffmpeg", "-v error -i a.mov -f rawvideo -pix_fmt rgba -").output().unwrap().stdout;
    assert!(mean_difference(&pixels, &[255, 128, 0, 64].repeat(161 * 91 * 3)) < 1.0);

    std::fs::write(folder.path("deck.toml"), "stay = 1\ntransition = 0.5\n[[slides]]\n[[slides]]\npreset = 'wood'")
        .unwrap();
    for (fps, expected) in [("29.97", "30000/1001,75"), ("59.94", "60000/1001,150")] {
        folder.succeeds(&format!("render deck.toml --size 64x36 --fps {fps} -o film.mp4"));
        assert_eq!(probe("film.mp4").trim(), format!("h264,High,yuv420p,{expected}"));
    }
}

const LINE_PRESETS: [&str; 6] = ["plotter", "poster", "packed", "engraving", "contour-plot", "ridgelines"];

/// Opens a picture and shrinks it, so that only shapes and tones count, and not how each program smooths an edge.
fn shrunk(folder: &Folder, name: &str) -> image::RgbImage {
    image::imageops::thumbnail(&image::open(folder.path(name)).unwrap().into_rgb8(), 300, 200)
}

#[test]
#[ignore = "needs rsvg-convert and pdftocairo"]
fn every_line_style_looks_the_same_as_an_svg_as_a_pdf_and_hatched() {
    let folder = Folder::new();
    for preset in LINE_PRESETS {
        let scene = format!("--preset {preset} --size 2400x1600 --set export.dpi=144 --set flow.paper=gray");
        for output in ["ours.png", "a.svg", "a.pdf", "hatched.svg --set export.pen=0.2"] {
            folder.succeeds(&format!("render {scene} -o {output}"));
        }
        for name in ["a", "hatched"] {
            let convert = format!("--width 2400 --height 1600 --background-color gray -o {name}.png {name}.svg");
            printed(folder.command("rsvg-convert", &convert).output().unwrap());
        }
        printed(folder.command("pdftocairo", "-png -singlefile -r 144 a.pdf pdf").output().unwrap());
        // A pen draws an outline in whole passes.
        for (name, tolerance) in [("a.png", 1.0), ("pdf.png", 1.0), ("hatched.png", 5.0)] {
            let difference = mean_difference(&shrunk(&folder, "ours.png"), &shrunk(&folder, name));
            assert!(difference < tolerance, "{preset} as {name}: {difference}");
        }
    }
}

#[test]
#[ignore = "needs pdfinfo and pdftocairo"]
fn a_pdf_has_its_bleed_beyond_its_trim() {
    let folder = Folder::new();
    let scene = "--preset packed --size 1200x800 --set export.dpi=144 --set flow.margin=0 --set export.bleed=12.7";
    folder.succeeds(&format!("render {scene} -o a.pdf"));
    folder.succeeds(&format!("render {scene} -o ours.png"));
    let boxes = printed(folder.command("pdfinfo", "-box a.pdf").output().unwrap());
    let boxes = boxes.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(boxes.contains("BleedBox: 0.00 0.00 672.00 472.00 TrimBox: 36.00 36.00 636.00 436.00"), "{boxes}");
    printed(folder.command("pdftocairo", "-png -singlefile -r 144 -W 1344 -H 944 a.pdf pdf").output().unwrap());
    assert!(mean_difference(&shrunk(&folder, "ours.png"), &shrunk(&folder, "pdf.png")) < 2.0);
}

#[test]
#[ignore = "needs vpype"]
fn vpype_reads_every_plot_with_its_pens_and_little_travel() {
    let folder = Folder::new();
    for preset in LINE_PRESETS {
        folder.succeeds(&format!(
            "render --preset {preset} --size 3508x2480 --set export.dpi=300 --set export.pen=0.5 -o a.svg"
        ));
        let report = printed(folder.command("vpype", "read a.svg stat").output().unwrap());
        let totals = report.split_once("Totals").unwrap().1;
        let total = |name: &str| -> f64 {
            totals.split_once(name).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
        };
        let svg = String::from_utf8(folder.read("a.svg")).unwrap();
        assert_eq!(total("Layer count:"), svg.matches("<g ").count() as f64, "{preset}");
        assert_eq!(total("Path count:"), svg.matches("<path ").count() as f64, "{preset}");
        assert!(total("Pen-up length:") < 0.7 * total("Length:"), "{preset}");
        // A4, in pixels of 1/96 inch.
        assert!(report.contains("page size: (1122.5"), "{report}");
    }
}
