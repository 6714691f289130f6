//! Tests of single files and animations.

mod engines;
mod films;
mod flows;
mod materials;
mod page;
mod series;
mod truth;

use std::{collections::HashSet, fs, io::Cursor};

use tempfile::TempDir;

use super::*;
use crate::{
    base::{error::ErrorKind, progress::Progress},
    sampling::Sampler,
    scene::Scene,
    testing::{assert_close, difference, number, pixels, scene, wait_for, with},
};

const SMALL: &str = "canvas.width=96 canvas.height=54";

pub(super) fn names_in(folder: &TempDir) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Exports one file, and returns its bytes and the report.
pub(super) fn exported(scene: &Scene, name: &str) -> (Vec<u8>, Report) {
    let folder = TempDir::new().unwrap();
    let report = Export::new(scene, folder.path().join(name)).unwrap().run(&Progress::default()).unwrap();
    assert_eq!(names_in(&folder), [name]);
    (fs::read(&report.files[0]).unwrap(), report)
}

fn png_reader(bytes: &[u8]) -> png::Reader<Cursor<&[u8]>> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::ALPHA);
    decoder.read_info().unwrap()
}

/// Returns the RGBA pixels of every frame.
pub(super) fn png_frames(bytes: &[u8]) -> Vec<Vec<[u8; 4]>> {
    let mut reader = png_reader(bytes);
    let count = reader.info().animation_control.map_or(1, |control| control.num_frames);
    let frame = |_| {
        let mut frame = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut frame).unwrap();
        frame.as_chunks().0.to_vec()
    };
    (0..count).map(frame).collect()
}

#[test]
fn a_png_holds_its_picture_its_scene_and_its_dpi() {
    for (preset, extra) in
        [("marble", ""), ("ink", "export.transparent=true"), ("welcome", "view.step=99"), ("atlas", "")]
    {
        let scene = scene(preset, &format!("{SMALL} export.dpi=300 {extra}"));
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("Été 1.PNG");
        Export::new(&scene, &path).unwrap().run(&Progress::default()).unwrap();
        let bytes = fs::read(&path).unwrap();
        let reopened = Scene::open(&path).unwrap();
        assert_eq!(reopened, scene);
        assert!(png_frames(&bytes) == [pixels(&reopened)], "{preset}");
        assert_eq!(png_reader(&bytes).info().pixel_dims.unwrap().xppu, 11_811);
    }
}

#[test]
fn a_picture_written_in_bands_is_the_whole_picture() {
    for preset in ["ink", "welcome", "terrain"] {
        let scene = scene(preset, "canvas.width=1500 canvas.height=800 flow.particles=300 flow.steps=40 flow.width=6");
        assert!(png_frames(&exported(&scene, "a.png").0) == [pixels(&scene)], "{preset}");
    }
}

#[test]
fn each_height_format_holds_the_noise() {
    let scene = scene("", "canvas.width=33 canvas.height=17 export.sampling=vertices export.range=[-0.3,0.3]");
    let (r16, report) = exported(&scene, "a.r16");
    let (exr, exr_report) = exported(&scene, "a.exr");
    let png = image::load_from_memory(&exported(&with(scene.clone(), "export.map", "height"), "a.png").0).unwrap();
    let exr = {
        use exr::prelude::*;
        let layers = read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
        layers.all_attributes().from_buffered(Cursor::new(exr)).unwrap().layer_data.channel_data.list
    };
    assert_eq!((r16.len(), exr.len()), (2 * 33 * 17, 1));

    let sampler = Sampler::new(&scene).unwrap();
    for (index, float) in exr[0].sample_data.values_as_f32().enumerate() {
        let expected =
            sampler.at((index % 33) as f64 / 8.0 - 2.0, ((index / 33) as f64 / 16.0 - 0.5) * 68.0 / 33.0, 0.0);
        let level = u16::from_le_bytes([r16[2 * index], r16[2 * index + 1]]);
        assert_close(float, expected, 1e-5);
        assert_close(level, ((expected + 0.3) / 0.6).clamp(0.0, 1.0) * 65_535.0, 1.0);
        assert_eq!(png.as_luma16().unwrap().as_raw()[index], level);
    }
    assert!(report.warnings[0].contains("clipped") && exr_report.warnings[0].starts_with("export.range is ignored"));
    assert!(exported(&scene, "a.RAW").0 == r16);
}

#[test]
fn a_height_map_has_no_terraces() {
    let (bytes, report) = exported(&scene("", "canvas.width=1024 canvas.height=1024"), "a.r16");
    assert!(bytes.chunks(2).collect::<HashSet<_>>().len() > 10_000);
    assert!(report.warnings.is_empty());
}

#[test]
fn a_normal_map_tiles_when_the_noise_does() {
    let settings = "canvas.width=65 canvas.height=65 noise.tile=true export.map=normal export.sampling=vertices";
    let map = png_frames(&exported(&scene("", settings), "a.png").0).remove(0);
    assert!(difference(&map[..65], &map[64 * 65..]).1 <= 1);
    assert!(map.chunks(65).all(|row| difference(&row[..1], &row[64..]).1 <= 1));
}

#[test]
fn a_loops_last_frame_leads_to_its_first_like_any_other() {
    for (preset, extra) in
        [("caustics", ""), ("earth", "planet.stretch=0.4"), ("embers", "flow.fade=20 flow.lifetime=25")]
    {
        let scene = scene(preset, &format!("{SMALL} view.loop=60 {extra}"));
        let bytes = exported(&scene, "a.apng").0;
        let frames = png_frames(&bytes);
        let control = png_reader(&bytes).info().frame_control.unwrap();
        assert_eq!((frames.len(), control.delay_num, control.delay_den), (30, 1, 30));
        for number in [0, 11, 29] {
            let still = pixels(&with(scene.clone(), "view.step", 2 * number));
            assert!(difference(&frames[number], &still).1 <= 1, "{preset}");
        }
        let changes: Vec<f64> =
            (0..30).map(|number| difference(&frames[number], &frames[(number + 1) % 30]).0).collect();
        let largest = changes[..29].iter().copied().fold(0.0, f64::max);
        assert!(changes[29] > 0.0 && changes[29] < 1.1 * largest, "{preset}: {changes:?}");
    }
}

#[test]
fn an_apng_has_its_frames_first_and_its_scene_behind_them() {
    let film = scene("clouds", &format!("{SMALL} view.rate=1 export.frames=3"));
    let bytes = exported(&film, "a.apng").0;
    assert!(bytes[..200].windows(4).any(|name| name == b"IDAT"));
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("a.apng"), bytes).unwrap();
    assert_eq!(Scene::open(folder.path().join("a.apng")).unwrap(), film);
}

#[test]
fn a_gif_shows_the_frames_and_keeps_time() {
    let scene = scene("clouds", &format!("{SMALL} view.rate=1 export.frames=6"));
    let frames = gif_frames(&exported(&scene, "a.gif").0);
    assert_eq!(frames.iter().map(|frame| frame.delay).collect::<Vec<_>>(), [3, 4, 3, 3, 4, 3]);
    for (number, frame) in frames.iter().enumerate() {
        assert!(difference(frame.buffer.as_chunks().0, &pixels(&with(scene.clone(), "view.step", 2 * number))).0 < 3.0);
    }
}

#[test]
fn a_sequence_shows_a_drawing_grow_and_each_frame_carries_its_own_scene() {
    let scene = scene("ink", &format!("{SMALL} flow.steps=30 export.frames=3"));
    let folder = TempDir::new().unwrap();
    let report =
        Export::animation(&scene, folder.path().join("100% a.png")).unwrap().run(&Progress::default()).unwrap();
    assert_eq!(names_in(&folder), ["100% a-0000.png", "100% a-0001.png", "100% a-0002.png"]);
    for (path, steps) in report.files.iter().zip([10, 20, 30]) {
        let expected = with(scene.clone(), "flow.steps", steps);
        assert_eq!(Scene::open(path).unwrap(), expected);
        assert!(png_frames(&fs::read(path).unwrap()) == [pixels(&expected)]);
    }
}

#[test]
fn a_plot_on_a4_is_strokes_in_millimeters_with_a_layer_for_each_pen() {
    let svg = String::from_utf8(exported(&scene("plotter", ""), "a.svg").0).unwrap();
    assert!(svg.contains(r#"width="297mm" height="210mm" viewBox="0 0 297 210""#));
    let layers: Vec<&str> = svg.split("<g ").skip(1).collect();
    assert_eq!(layers.len(), 3);
    for (layer, color) in layers.into_iter().zip(["#d1492e", "#12867f", "#14386b"]) {
        let (heading, paths) = layer.split_once('\n').unwrap();
        assert!(heading.contains(r#"inkscape:groupmode="layer""#));
        assert!(heading.contains(&format!(r#"fill="none" stroke="{color}" stroke-width="0.3861""#)));
        let mut pen = [0.0; 2];
        let mut travel = 0.0;
        let mut drawn = 0.0;
        for path in paths.lines().take_while(|&line| line != "</g>") {
            let points = path.strip_prefix(r#"<path d="M"#).unwrap().strip_suffix(r#""/>"#).unwrap().replace('L', "");
            for (index, point) in points.split(' ').enumerate() {
                let (x, y) = point.split_once(',').map(|(x, y)| (number(x), number(y))).unwrap();
                // The margin is 40 thousandths of the width.
                assert!((11.87..=285.13).contains(&x) && (11.87..=198.13).contains(&y));
                let distance = (x - pen[0]).hypot(y - pen[1]);
                if index == 0 {
                    travel += distance;
                } else {
                    drawn += distance;
                }
                pen = [x, y];
            }
        }
        assert!(travel < 0.5 * drawn, "{travel} mm of travel for {drawn} mm of line");
    }
}

#[test]
fn what_makes_no_sense_is_refused_with_what_would_work() {
    for (preset, settings, name, advice) in [
        ("earth", "", "a.svg", "flow.style = \"lines\""),
        ("fire", "export.map=height", "a.gif", "goes to .png, .tif, .r16, .raw, .exr or .npy"),
        ("fire", "export.map=normal", "a.r16", "a normal map goes to .png"),
        ("marble", "", "a.apng", "set view.rate"),
        ("fire", "canvas.width=1", "a.mp4", "at least 2 pixels"),
        ("fire", "canvas.width=16384", "a.webp", "16383 a side"),
        ("clouds", "view.rate=1 view.step=9e15", "a.apng", "lower view.step"),
        ("fire", "export.fps=60", "a.gif", "at most 50"),
        ("fire", "canvas.width=8192 canvas.height=8192", "a.apng", "numbered .png"),
        ("ink", "export.transparent=true", "a.gif", "use .apng"),
        ("fire", "", "a.bmp", "one of .png, .jpg"),
        ("fire", "", "no such folder/a.png", "does not exist"),
    ] {
        let error = Export::new(&scene(preset, settings), name).unwrap_err();
        assert!(error.kind() == ErrorKind::Invalid && error.to_string().contains(advice), "{error}");
    }
}

#[test]
fn a_cancelled_export_leaves_the_old_file_and_nothing_else() {
    let endless = scene("fire", "canvas.width=500 canvas.height=500 export.frames=3000");
    let huge = scene("fire", "canvas.width=65536 canvas.height=65536");
    let stills = ["a.png", "a.r16", "a.exr", "a.npy"].map(|name| (name, false));
    for (name, is_animated) in stills.into_iter().chain(["a.png", "a.apng", "a.gif"].map(|name| (name, true))) {
        let folder = TempDir::new().unwrap();
        let progress = Progress::default();
        let path = folder.path().join(name);
        fs::write(&path, "old").unwrap();
        let export = if is_animated { Export::animation(&endless, &path) } else { Export::new(&huge, &path) }.unwrap();
        std::thread::scope(|scope| {
            let running = scope.spawn(|| export.run(&progress));
            wait_for(|| (progress.fraction() > 0.0).then_some(()));
            progress.cancel();
            assert_eq!(running.join().unwrap().unwrap_err().kind(), ErrorKind::Cancelled);
        });
        assert_eq!((names_in(&folder), fs::read_to_string(path).unwrap()), (vec![name.to_owned()], "old".into()));
    }
}

#[test]
fn a_png_that_is_cut_short_or_has_no_scene_says_just_that() {
    let folder = TempDir::new().unwrap();
    let error_for = |bytes: &[u8]| {
        fs::write(folder.path().join("a.png"), bytes).unwrap();
        Scene::open(folder.path().join("a.png")).unwrap_err().to_string()
    };
    let complete = exported(&scene("", SMALL), "a.png").0;
    for length in [20, 500, complete.len() - 100, complete.len() - 5] {
        assert!(error_for(&complete[..length]).ends_with("a.png: this PNG is truncated"));
    }
    assert!(error_for(&crate::testing::png_file()).contains("has no scene"));

    let mut bomb = png::text_metadata::ITXtChunk::new("noisefield", "#".repeat(65_000_000));
    bomb.compress_text().unwrap();
    let mut bytes = Vec::new();
    let mut writer = png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap();
    writer.write_text_chunk(&bomb).unwrap();
    writer.write_image_data(&[0]).unwrap();
    writer.finish().unwrap();
    assert!(error_for(&bytes).contains("limit of 64 MB"));
}

#[test]
fn a_shorter_sequence_warns_of_the_frames_that_it_leaves() {
    let folder = TempDir::new().unwrap();
    let warnings = |frames: u32| {
        let export =
            Export::animation(&with(scene("caustics", SMALL), "export.frames", frames), folder.path().join("a.png"));
        export.unwrap().run(&Progress::default()).unwrap().warnings
    };
    assert!(warnings(3).is_empty() && warnings(3).is_empty());
    assert!(warnings(2)[0].contains("a-0002.png"));
}

fn gif_frames(bytes: &[u8]) -> Vec<gif::Frame<'static>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.read_info(bytes).unwrap().into_iter().map(Result::unwrap).collect()
}

#[test]
fn what_stands_still_in_a_scene_stands_still_in_its_gif() {
    let scene = scene("welcome", "canvas.width=320 canvas.height=180 view.rate=0 flow.particles=300 export.frames=6");
    let exact = png_frames(&exported(&scene, "a.apng").0);
    let frames = gif_frames(&exported(&scene, "a.gif").0);
    let mut still = 0;
    for index in (0..320 * 180).filter(|&index| exact.iter().all(|frame| frame[index] == exact[0][index])) {
        still += 1;
        assert!(frames.iter().all(|frame| frame.buffer[4 * index..][..4] == frames[0].buffer[4 * index..][..4]));
    }
    assert!(still > 320 * 180 / 4);
}

#[test]
fn a_gif_has_no_bands() {
    for (preset, tolerance) in [("clouds", 1.0), ("welcome", 2.5)] {
        let scene = scene(preset, "canvas.width=640 canvas.height=360 view.rate=0.2 export.frames=2");
        let exact = pixels(&scene);
        let gif = gif_frames(&exported(&scene, "a.gif").0).remove(0).buffer;
        // A band is an error that stays when the pixels of a block are averaged.
        let block_error = |block: usize, channel: usize| {
            let corner = block / 80 * 8 * 640 + block % 80 * 8;
            let error = |index: usize| f64::from(gif[4 * index + channel]) - f64::from(exact[index][channel]);
            (0..64).map(|pixel| error(corner + pixel / 8 * 640 + pixel % 8)).sum::<f64>().abs() / 64.0
        };
        let mut errors: Vec<f64> = (0..80 * 45 * 3).map(|index| block_error(index / 3, index % 3)).collect();
        errors.sort_by(f64::total_cmp);
        assert!(errors[errors.len() * 99 / 100] < tolerance, "{preset}: {}", errors[errors.len() * 99 / 100]);
    }
}

#[test]
fn only_colors_are_declared_srgb_and_a_texture_keeps_its_alpha() {
    for (settings, is_color) in [("", true), ("export.map=height", false), ("export.map=normal", false)] {
        let bytes = exported(&scene("", &format!("{SMALL} {settings}")), "a.png").0;
        assert_eq!(png_reader(&bytes).info().srgb.is_some(), is_color);
    }
    let translucent = scene("", &format!("{SMALL} color.palette=#ff000040"));
    assert!(png_frames(&exported(&translucent, "a.png").0)[0].iter().all(|&pixel| pixel == [255, 0, 0, 64]));
}

#[test]
fn a_scene_is_found_in_any_kind_of_text_chunk() {
    use png::text_metadata::{TEXtChunk, ZTXtChunk};
    let scene = scene("wood", "");
    let folder = TempDir::new().unwrap();
    for is_compressed in [false, true] {
        let path = folder.path().join("a.png");
        let mut writer = png::Encoder::new(fs::File::create(&path).unwrap(), 1, 1).write_header().unwrap();
        writer.write_image_data(&[0]).unwrap();
        if is_compressed {
            writer.write_text_chunk(&ZTXtChunk::new("noisefield", scene.to_toml())).unwrap();
        } else {
            writer.write_text_chunk(&TEXtChunk::new("noisefield", scene.to_toml())).unwrap();
        }
        writer.finish().unwrap();
        assert_eq!(Scene::open(path).unwrap(), scene);
    }
}

#[test]
fn frames_at_the_far_ends_of_time_open_again() {
    for settings in ["view.step=1e15", "view.time=1e12 export.fps=7"] {
        let scene = scene("clouds", &format!("{SMALL} view.rate=1 export.frames=3 {settings}"));
        let folder = TempDir::new().unwrap();
        let report = Export::animation(&scene, folder.path().join("a.png")).unwrap().run(&Progress::default()).unwrap();
        for path in report.files {
            assert!(png_frames(&fs::read(&path).unwrap()) == [pixels(&Scene::open(&path).unwrap())]);
        }
    }
}

#[test]
fn a_setting_that_is_ignored_or_overridden_gets_a_warning() {
    let light = "canvas.width=32 canvas.height=18 flow.particles=20 flow.steps=4 export.frames=2";
    for (preset, settings, name, warning) in [
        ("ink", "view.loop=60", "a.apng", "view.loop can't close a drawing"),
        ("marble", "export.transparent=true", "a.png", "export.transparent is ignored on a texture"),
        ("earth", "export.transparent=true", "a.png", "export.transparent is ignored on a planet"),
        ("plotter", "flow.spacing=8 flow.width=4", "a.svg", "flow.spacing is taken as 10:"),
        ("plotter", "flow.backdrop=0.5", "a.svg", "flow.backdrop is ignored"),
        ("embers", "view.loop=20 flow.fade=5 flow.lifetime=15", "a.png", "flow.lifetime is taken as 10:"),
        ("", "noise.basis=perlin-classic noise.seed=5", "a.png", "noise.seed is ignored"),
        ("", "export.map=normal export.range=[1,-1]", "a.png", "export.range turns the heights upside down"),
        ("", "export.map=normal export.range=[-0.1,0.1]", "a.png", "export.range flattens "),
        ("ink", "export.sampling=vertices", "a.png", "export.sampling is ignored"),
        ("marble", "export.dpi=300", "a.webp", "export.dpi is ignored"),
        ("ink", "export.transparent=true", "a.jpg", ".jpg has no alpha, so whatever is clear is paper"),
        ("caustics", "color.palette=#ff000080", "a.gif", "a pixel of .gif is either clear or opaque"),
    ] {
        let warnings = exported(&scene(preset, &format!("{light} {settings}")), name).1.warnings;
        assert!(warnings.len() == 1 && warnings[0].starts_with(warning), "{warnings:?}");
    }
    for name in Scene::preset_names() {
        assert_eq!(Export::new(&scene(name, ""), "a.png").unwrap().warnings(), [""; 0], "{name}");
    }
}

#[test]
fn a_trial_of_a_small_export_gives_its_exact_size() {
    let scene = scene("", "canvas.width=100 canvas.height=50");
    assert_eq!(Export::new(&scene, "a.r16").unwrap().order().estimate(&Progress::default()).bytes, Some(2 * 100 * 50));
}

#[test]
fn the_size_is_forecast_from_the_first_bands() {
    let folder = TempDir::new().unwrap();
    let export =
        Export::new(&scene("", "canvas.width=65536 canvas.height=65536"), folder.path().join("a.r16")).unwrap();
    let progress = Progress::default();
    std::thread::scope(|scope| {
        scope.spawn(|| export.run(&progress));
        let bytes = wait_for(|| progress.expected_bytes());
        progress.cancel();
        assert_close(bytes as f64 / 2.0 / 65_536.0 / 65_536.0, 1.0, 1e-6);
    });
}

#[test]
fn a_bleed_mirrors_the_edges_around_the_unchanged_picture() {
    let folder = tempfile::tempdir().unwrap();
    for height in [4, 30] {
        let plain = scene("clouds", &format!("canvas.width=40 canvas.height={height} export.dpi=25.4"));
        for name in ["a.png", "a.tif"] {
            let path = folder.path().join(name);
            Export::new(&with(plain.clone(), "export.bleed", 4), &path).unwrap().run(&Progress::default()).unwrap();
            let print = image::open(path).unwrap().into_rgba8();
            assert_eq!(print.dimensions(), (48, height + 8));
            let picture = pixels(&plain);
            let mirrored =
                |index: u32, count: u32| if index < 4 { 3 - index } else { (index - 4).min(2 * count + 3 - index) };
            assert!(
                print
                    .enumerate_pixels()
                    .all(|(x, y, pixel)| pixel.0 == picture[(mirrored(y, height) * 40 + mirrored(x, 40)) as usize])
            );
        }
    }
}
