//! The command line, as a process.

mod common;

use std::io::Write;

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
    assert!(scene.starts_with("version = 1\nmode = \"flow\"\n") && scene.contains("basis = \"simplex\"\nseed = 7\n"));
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

    for bad in ["1", "1 2 3 4", "1 x", "nan 0", "1,5 2,5", "1,5;2,5", "1,,2"] {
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
    folder.write("future.toml", "version = 2\n");
    for (arguments, message) in [
        ("scene typo.toml", "typo.toml: line 3: unknown key noise.sed; the nearest known key is noise.seed"),
        ("scene future.toml", "version 2, from a newer noisefield"),
        ("scene missing.toml", "missing.toml: "),
        ("scene --preset nope", "no preset \"nope\"; there are welcome, "),
        ("scene --set noise.seed", "KEY=VALUE"),
        ("scene --set noise.octaves=17", "noise.octaves must be a whole number from 1 to 16, not 17"),
        ("scene --preset textbook-flow --set mode=planet", "can't cover a planet"),
        ("render -o a.png --size 100", "--size takes WxH"),
        ("render -o a.png --scale 100", "canvas.width must be a whole number from 1 to 65536"),
        ("render -o a.png --scale nan", "--scale must be"),
        ("render -o a.png --map bump", "one of color, height, normal"),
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
fn it_has_a_version_and_examples() {
    assert_eq!(Folder::new().succeeds("--version").trim(), concat!("noisefield ", env!("CARGO_PKG_VERSION")));
    assert!(Folder::new().succeeds("--help").contains("Examples:"));
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;

    #[test]
    fn with_no_display_it_says_what_to_do() {
        assert!(complaint(Folder::new().run("", "")).contains("there is no display"));
    }

    #[test]
    fn without_ffmpeg_an_mp4_is_refused() {
        let folder = Folder::new();
        let output = folder.command(PROGRAM, "render --preset fire -o a.mp4").env("PATH", folder.path("")).output();
        assert!(complaint(output.unwrap()).contains("needs ffmpeg"));
        assert!(folder.names().is_empty());
    }

    /// A limit on the size of files makes a write fail halfway, as a full disk does.
    #[test]
    fn a_failed_write_leaves_the_old_file_and_nothing_else() {
        for name in ["a.png", "a.r16", "a.exr", "a.apng", "a.gif", "a.svg", "a.png --frames 2"] {
            let folder = Folder::new();
            let old = &name[..name.find(' ').unwrap_or(name.len())];
            folder.write(old, "old");
            let render = format!("render --preset plotter --scale 0.2 --set view.rate=1 -o {name}");
            let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {render}");
            let line = complaint(folder.command("sh", "-c").args([&script, PROGRAM]).output().unwrap());
            assert!(line.contains(old) && line.contains("too large"), "{line}");
            assert_eq!((folder.names(), folder.read(old)), (vec![old.to_owned()], b"old".to_vec()));
        }
    }

    #[test]
    fn a_link_is_followed_and_kept() {
        let folder = Folder::new();
        folder.write("file.png", "old");
        std::os::unix::fs::symlink("file.png", folder.path("link.png")).unwrap();
        folder.succeeds("render --size 8x8 -o link.png");
        assert!(folder.path("link.png").is_symlink() && folder.read("file.png").starts_with(b"\x89PNG"));
    }

    #[test]
    fn a_folder_that_takes_no_files_is_named() {
        assert!(complaint(Folder::new().run("render -o /proc/a.png", "")).starts_with("error: /proc/a.png: "));
    }

    #[test]
    fn ctrl_c_leaves_nothing_behind() {
        let folder = Folder::new();
        let child = folder.command(PROGRAM, "render --preset fire -o a.png --frames 100000").spawn().unwrap();
        common::wait_for(|| folder.names().pop());
        printed(folder.command("sh", "-c").arg(format!("kill -INT {}", child.id())).output().unwrap());
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert!(folder.names().is_empty());
    }
}
