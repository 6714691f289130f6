//! The command line, as a process.

#[path = "../common/mod.rs"]
mod common;
#[cfg(target_os = "linux")]
mod on_linux;

use std::{
    io::{BufRead, BufReader, Write},
    process::Output,
};

use common::{Folder, PROGRAM, complaint, printed};

fn numbers(text: &str) -> Vec<f64> {
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn every_preset_is_listed_and_renders() {
    let folder = Folder::new();
    let listing = folder.succeeds("presets");
    let names: Vec<&str> = listing.lines().map(|line| line.split(' ').next().unwrap()).collect();
    assert!(names.len() >= 16);
    assert!(["welcome", "textbook-noise", "textbook-flow", "textbook-planet"].iter().all(|name| names.contains(name)));
    for name in names {
        assert_eq!(folder.succeeds(&format!("render --preset {name} --size 101x51 --scale 0.5 -o a.png")), "");
        assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), (51, 26));
    }
}

#[test]
fn threads_change_nothing_and_a_png_makes_itself_again() {
    let folder = Folder::new();
    for preset in ["terrain", "textbook-flow", "welcome", "earth"] {
        folder.succeeds(&format!("render --preset {preset} --size 320x200 --set view.step=77 --threads 1 -o one.png"));
        folder.succeeds("render one.png --threads 2 -o two.png");
        assert!(folder.read("one.png") == folder.read("two.png"), "{preset}");
    }
}

#[test]
fn a_printed_scene_opens_again_however_it_is_saved() {
    let folder = Folder::new();
    let scene = folder.succeeds("scene --preset silk --set noise.seed=7 --set noise.basis=Simplex");
    assert!(scene.starts_with("version = 3\nmode = \"flow\"\n") && scene.contains("basis = \"simplex\"\nseed = 7\n"));
    folder.write("Été à Paris.TOML", &format!("\u{feff}{}", scene.replace('\n', "\r\n")));
    assert_eq!(printed(folder.command(PROGRAM, "scene").arg("Été à Paris.TOML").output().unwrap()), scene);
}

#[test]
fn sample_takes_spaces_tabs_commas_and_blank_lines() {
    let folder = Folder::new();
    let classic = "sample --set noise.basis=perlin-classic --set noise.octaves=1";
    let input = "\u{feff}3.14 42 7\r\n\r\n3.14\t42\t7\n  3.14, 42,7,\n3.14;42;7\n\n3.14 42";
    let values = numbers(&printed(folder.run(&format!("{classic} --set view.time=7"), input)));
    assert_eq!(values.len(), 5);
    assert!(values.iter().all(|value| (value - 0.136_919_958_784).abs() < 1e-9));

    let on_sphere = numbers(&printed(folder.run("sample --lonlat --set planet.stretch=1.7", "90 0\n12 -90\n")));
    let in_space = numbers(&printed(folder.run("sample", "0 1.7 0\n0 0 -1.7\n")));
    assert!((0..2).all(|line| in_space[line] != 0.0 && (on_sphere[line] - in_space[line]).abs() < 1e-9));

    for bad in ["1", "1 2 3 4", "1 x", "nan 0", "1,5 2,5", "1,5;2.5", "1,,2"] {
        assert!(complaint(folder.run("sample", &format!("0 0\n\n{bad}\n"))).starts_with("error: line 3: expected"));
    }
}

#[test]
fn sample_ends_quietly_on_a_closed_pipe() {
    let folder = Folder::new();
    let mut child = folder.command(PROGRAM, "sample").spawn().unwrap();
    drop(child.stdout.take());
    while child.stdin.as_ref().unwrap().write_all(b"0.5 0.5\n").is_ok() {}
    printed(child.wait_with_output().unwrap());
}

#[test]
fn a_mistake_gets_one_line_that_names_it() {
    let folder = Folder::new();
    folder.write("typo.toml", "[noise]\n\nsed = 3\n");
    folder.write("future.toml", "version = 4\n");
    for (arguments, message) in [
        ("scene typo.toml", "typo.toml: line 3: unknown key noise.sed; the nearest known key is noise.seed"),
        ("scene future.toml", "version 4, from a newer noisefield"),
        ("scene missing.toml", "missing.toml: "),
        ("scene --preset nope", "no preset \"nope\"; there are welcome, "),
        ("scene --set noise.seed", "KEY=VALUE"),
        ("scene --set noise.octaves=17", "noise.octaves must be a number from 1 to 16, not 17"),
        ("scene --preset textbook-flow --set mode=planet", "can't cover a planet"),
        ("scene --palette photo.jpg", "photo.jpg: this is a picture; a palette is a .gpl"),
        ("render -o a.png --size 100", "--size takes WxH"),
        ("render -o a.png --scale 100", "canvas.width must be a whole number from 1 to 65536"),
        ("render -o a.png --scale nan", "--scale must be"),
        ("render -o a.png --map bump", "orm, flow, a layer's name"),
        (
            "code --preset melting-title --to python",
            "is a text or a drawing, and can't be written as code; export a height map",
        ),
        ("code --preset alps --to glsl", "erosion can't be written as code"),
        ("render -o a.r16 --map color", "holds only heights"),
        ("render -o a.exr --frames 3", "holds one picture"),
        ("render --preset plotter --size 1000x60 -o a.svg", "no line fits"),
        ("render -o nowhere/a.png", "the folder nowhere does not exist"),
    ] {
        let line = complaint(folder.run(arguments, ""));
        assert!(line.contains(message), "{line}");
    }
    assert_eq!(folder.names(), ["future.toml", "typo.toml"]);
}

#[test]
fn a_palette_file_goes_into_the_scene() {
    let folder = Folder::new();
    folder.write("mine.GPL", "GIMP Palette\r\n255\t0\t0\r\n0 17 34 Night\r\n");
    assert!(folder.succeeds("scene --preset ink --palette mine.GPL").contains("ink = [\"#ff0000\", \"#001122\"]"));
}

#[test]
fn sample_answers_each_line_as_it_comes_and_skips_a_header() {
    let folder = Folder::new();
    let mut child = folder.command(PROGRAM, "sample").spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    child.stdin.as_ref().unwrap().write_all(b"# points\nx,y\n-1.75,\"1,200.5\"\n").unwrap();
    assert_eq!(answers.next().unwrap().unwrap(), printed(folder.run("sample", "-1.75 1200.5")).trim());
    printed(child.wait_with_output().unwrap());
}

/// Asserts that a run succeeded, and returns its standard error.
fn warnings(output: Output) -> String {
    assert!(output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_key_or_a_flag_that_changes_nothing_gets_a_warning() {
    let folder = Folder::new();
    folder.write("clear.gpl", "GIMP Palette\nChannels: RGBA\n0 0 0 0\n9 9 9 255\n");
    for (arguments, warning) in [
        ("--preset marble --set flow.particles=9", "warning: flow.particles changes nothing in this picture\n"),
        ("--preset earth --set noise.tile=true", "warning: noise.tile changes nothing in this picture\n"),
        ("--fps 12", "warning: --fps is ignored"),
        ("--preset plotter --palette clear.gpl", "warning: flow.ink has no alpha"),
    ] {
        assert!(
            warnings(folder.run(&format!("render --size 64x36 -o a.png {arguments}"), "")).starts_with(warning),
            "{arguments}"
        );
    }
}

#[test]
fn fit_spreads_the_values_over_the_range_and_clips_none() {
    let folder = Folder::new();
    folder.succeeds("render --size 320x180 --fit -o a.r16");
    folder.succeeds("render --size 320x180 --fit -o a.png");
    let heights: Vec<u8> = folder.read("a.r16").into_iter().skip(1).step_by(2).collect();
    let grays = image::open(folder.path("a.png")).unwrap().into_luma8().into_raw();
    for levels in [heights, grays] {
        assert!((1..16).contains(levels.iter().min().unwrap()) && (240..255).contains(levels.iter().max().unwrap()));
    }
}

#[test]
fn it_has_a_version_and_examples() {
    assert_eq!(Folder::new().succeeds("--version").trim(), concat!("noisefield ", env!("CARGO_PKG_VERSION")));
    assert!(Folder::new().succeeds("--help").contains("Examples:"));
}

#[test]
fn an_image_becomes_a_layer_that_is_sampled_mapped_and_carried_by_a_png() {
    let folder = Folder::new();
    let levels = image::ImageBuffer::from_fn(40, 20, |x, y| image::Luma([(1500 * x + 7 * y) as u16]));
    levels.save(folder.path("dem.png")).unwrap();
    let scene = "--set canvas.width=40 --set canvas.height=20 --image dem=dem.png";

    let warning = warnings(folder.run(&format!("render {scene} --map dem -o a.png"), ""));
    assert!(warning.starts_with("warning: export.scene puts the scene into the file"), "{warning}");
    assert_eq!(image::open(folder.path("a.png")).unwrap().into_luma16(), levels);

    std::fs::remove_file(folder.path("dem.png")).unwrap();
    // The middle of the pixel (20, 10).
    let value: f64 = printed(folder.run("sample a.png --layer dem", "0.05 0.05")).trim().parse().unwrap();
    assert!((value - (30_070.0 / 32_767.5 - 1.0)).abs() < 1e-6);
    folder.succeeds("render a.png --set export.scene=false -o b.png");
    assert!(complaint(folder.run("scene b.png", "")).contains("no scene in it"));
    assert!(
        complaint(folder.run("sample a.png --layer den", "")).contains("there are noise, dem, height, land, slope")
    );
}

#[test]
fn fat_lines_stay_strokes_in_an_svg_however_they_turn_unless_they_are_snapped() {
    let folder = Folder::new();
    let has_fills = |more: &str| {
        let hairpins =
            "--set view.span=30 --set flow.field=curl --set flow.cell=2 --set flow.width=3 --set flow.spacing=8";
        folder.succeeds(&format!("render --preset ribbons {hairpins} {more} -o a.svg"));
        String::from_utf8(folder.read("a.svg")).unwrap().contains(" Z")
    };
    assert!(!has_fills("--set flow.directions=0") && has_fills("--set flow.directions=4"));
}

#[test]
fn a_sheet_makes_itself_again_and_a_series_has_a_limit() {
    let folder = Folder::new();
    folder.succeeds(
        "render --preset marble --size 40x30 --vary noise.seed=1..2 --vary noise.warp=0..1:3 \
         --sheet auto --gap 2 --labels -o a.png",
    );
    folder.succeeds("render a.png -o b.png");
    assert_eq!(folder.read("a.png"), folder.read("b.png"));
    assert_eq!(image::image_dimensions(folder.path("a.png")).unwrap(), (3 * 42 + 2, 2 * (30 + 16 + 2) + 2));
    folder.succeeds("render --preset caustics --size 40x30 --sheet 4x2 -o flipbook.png");
    assert_eq!(image::image_dimensions(folder.path("flipbook.png")).unwrap(), (160, 60));
    assert!(
        complaint(folder.run("render --vary noise.seed=0..10000 -o c.png", "")).contains("a series can have 10000")
    );
    assert_eq!(folder.names(), ["a.png", "b.png", "flipbook.png"]);
}

#[cfg(feature = "app")]
#[test]
fn a_link_holds_its_scene_and_stands_for_its_file() {
    let folder = Folder::new();
    let link = folder.succeeds("link --preset flame --set noise.seed=9 --base https://example.org/noise/");
    assert!(link.starts_with("https://example.org/noise/#v1/play/"));
    assert_eq!(folder.succeeds(&format!("scene {link}")), folder.succeeds("scene --preset flame --set noise.seed=9"));
    assert_eq!(folder.succeeds("link --lesson 4.3 --base http://a/"), "http://a/#v1/lesson/4.3/\n");
    assert!(complaint(folder.run(&format!("scene {}", &link[..200]), "")).contains("this link is damaged"));
    assert!(complaint(folder.run("link --embed noise.sead --base http://a/", "")).contains("noise.seed"));
}

#[test]
fn a_bad_deck_is_refused_before_the_window_opens() {
    let folder = Folder::new();
    folder.write("deck.toml", "[[slides]]\ntitle = 'a'\n[[slides]]\ncontrols = ['seed']");
    assert!(complaint(folder.run("deck.toml", "")).contains("deck.toml: slide 2: line 4: unknown key seed"));
}

#[test]
fn code_is_printed_in_the_language_that_is_named() {
    let folder = Folder::new();
    let python = folder.succeeds("code --set noise.octaves=3 --to Python");
    assert!(python.contains("\nOCTAVES = 3  #") && python.contains("\ndef noisefield(x, y, z=0.0):"));
    assert_eq!(folder.succeeds("code --set noise.octaves=3 --to py"), python);
    assert!(folder.succeeds("code --preset marble --to glsl --draw").contains("void mainImage("));
    assert_eq!(folder.run("code --to cobol", "").status.code(), Some(2));
}

#[test]
fn a_file_that_the_command_reads_is_never_written_over() {
    let folder = Folder::new();
    folder.succeeds("render --size 8x8 --set export.scene=false -o me.png");
    folder.succeeds("render --size 8x8 --set export.scene=false -o set-0001.png");
    let photo = folder.read("me.png");
    for arguments in [
        "--image me=me.png -o me.png",
        "--image me=./me.png -o me.png",
        "--image me=set-0001.png --vary noise.seed=1..2 -o set.png",
    ] {
        assert!(
            complaint(folder.run(&format!("render --size 9x9 {arguments}"), "")).contains("--image reads this file")
        );
    }
    assert!(folder.read("me.png") == photo && folder.read("set-0001.png") == photo && folder.names().len() == 2);
    // A picture that holds its scene can be made again in place.
    folder.succeeds("render --size 8x8 -o own.png");
    folder.succeeds("render own.png -o own.png");
}

#[test]
fn scaling_and_a_size_of_nearly_the_same_shape_keep_the_drawing() {
    let folder = Folder::new();
    let shape_after = |flags: &str| {
        folder.succeeds(&format!("render --set canvas.width=248 --set canvas.height=351 {flags} -o a.png"));
        noisefield::Scene::open(folder.path("a.png")).unwrap().get("canvas.aspect").unwrap().parse::<f64>().unwrap()
    };
    assert_eq!(["--scale 0.37", "--size 496x701"].map(shape_after), [248.0 / 351.0; 2]);
    assert_eq!(["--scale 2", "--size 496x698", "--size 64x64"].map(shape_after), [0.0; 3]);
}

#[test]
fn valid_requests_at_the_edges_of_the_limits_are_carried_out() {
    let folder = Folder::new();
    folder.write("clamp.toml", "[[layers]]\namount = 16\ncurve = [[0, 1000000]]");
    for arguments in [
        "--vary noise.seed=1..9999 --sheet auto --size 2x1 -o a.png",
        "--volume 16 --set view.span=300 -o a.npy",
        "--set erosion.amount=1 --size 8x4096 -o a.png",
        "clamp.toml --map height --fit --size 16x16 -o a.png",
        "--map flow --set flow.field=curl --size 16x16 -o a.png",
        "--set layers.a.kind=noise --set layers.a.blend=none --set layers.a.frequency=3 --channels a,0,0 --size 16x16 -o a.png",
    ] {
        let output = folder.run(&format!("render {arguments}"), "");
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() && !said.contains("changes nothing"), "{arguments}: {said}");
    }
}
