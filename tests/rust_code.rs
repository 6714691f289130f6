//! Compiles the Rust that `noisefield code` prints, runs it, and compares its values with those of `noisefield sample`.

mod common;

use std::{fmt::Write, path::Path, process::Command};

use common::{Folder, printed};

/// Returns the files of the libraries that the tests are built with. Cargo finds them all up to date.
fn libraries() -> [String; 2] {
    let arguments = ["test", "--no-run", "--test", "rust_code", "--message-format=json"];
    let messages = Command::new(env!("CARGO")).args(arguments).output().unwrap().stdout;
    let messages = String::from_utf8(messages).unwrap();
    ["noisefield", "noisefield_noise"].map(|name| {
        let is_library = |word: &&str| {
            word.contains(&format!("/lib{name}-")) && Path::new(word).extension().is_some_and(|end| end == "rlib")
        };
        format!("{name}={}", messages.split('"').find(is_library).unwrap())
    })
}

/// Scenes whose texts would end a string literal, or turn the source around on the screen.
const ODD_SCENES: [&str; 2] =
    ["[[layers]]\nkind = 'text'\ntext = 'a\"##; panic!(); \\ é'", "[[layers]]\nkind = 'text'\ntext = \"a\\u202eb\""];

#[test]
#[ignore = "runs the compiler"]
fn the_printed_rust_compiles_and_gives_the_scenes_values() {
    let folder = Folder::new();
    let everything = "basis=worley hash=quick worley=edges fractal=ridged seed=9 octaves=2.5 persistence=0.4 lacunarity=2.2 \
        normalize=false warp=0.5 warp_octaves=2 elongation=1.5 stagger=true shape=marble repeats=2 veins=0.5 equalize=true \
        power=1.3 tile=true";
    let everything = everything.split(' ').fold(String::new(), |all, setting| all + " --set noise." + setting);
    for (number, scene) in ODD_SCENES.iter().enumerate() {
        folder.write(&format!("{number}.toml"), scene);
    }
    let mut scenes = vec![
        ("--set noise.seed=1".to_string(), "Noise::builder"),
        (format!("{everything} --set view.time=0.7"), "equalize_at(Some(0.7))"),
        ("--set noise.equalize=true --set view.rate=0.4 --set view.loop=300 --set view.step=70".into(), "loop_after("),
        ("--set mode=planet --set noise.warp=1 --set noise.elongation=2".into(), "sphere("),
        ("--set noise.hash=quick --set view.rate=0.4 --set view.loop=300 --set view.step=70".into(), "Sampler::new"),
        ("--preset alps --set erosion.grid=129".into(), "Sampler::new"),
        ("0.toml".into(), "r###\""),
        ("1.toml".into(), "\\u{202e}"),
    ];
    scenes.extend(
        ["clouds", "marble", "earth", "island", "flame", "melting-title"].map(|name| (format!("--preset {name}"), "")),
    );

    let mut program = String::new();
    let mut calls = String::new();
    let mut expected = Vec::new();
    let drawn = "--preset marble --set canvas.width=64 --set canvas.height=36";
    for (number, (scene, word)) in scenes.iter().chain([&(drawn.into(), "Export::new")]).enumerate() {
        let code = folder.succeeds(&format!("code {scene} --to rust {}", if scene == drawn { "--draw" } else { "" }));
        assert!(code.contains(word), "{code}");
        writeln!(program, "mod scene_{number} {{\n{code}\npub fn run() {{ main().unwrap() }} }}").unwrap();
        writeln!(calls, "scene_{number}::run();").unwrap();
        for line in code.lines().filter(|line| line.starts_with("    println!")) {
            let point: Vec<_> =
                line.split(['(', '[', ']', ')', ',']).filter(|word| word.trim().parse::<f64>().is_ok()).collect();
            let value = printed(folder.run(&format!("sample {scene}"), &point.concat()));
            expected.push([value.trim(), line.rsplit(' ').next().unwrap()].map(|value| value.parse::<f64>().unwrap()));
        }
    }
    folder.write("main.rs", &format!("{program}\nfn main() {{\n{calls}}}\n"));

    let [top, noise] = libraries();
    let dependencies = Path::new(top.split_once('=').unwrap().1).parent().unwrap();
    let mut compiler = folder.command("rustc", "--edition 2024 --deny warnings main.rs -L");
    printed(compiler.arg(dependencies).args(["--extern", &top, "--extern", &noise]).output().unwrap());
    let values = printed(folder.command(folder.path("main").to_str().unwrap(), "").output().unwrap());
    assert_eq!([values.lines().count(), expected.len()], [3 * (scenes.len() + 1); 2]);
    for (value, expected) in values.lines().zip(expected) {
        assert!(
            expected.iter().all(|expected| (value.parse::<f64>().unwrap() - expected).abs() < 1.1e-6),
            "{value} {expected:?}"
        );
    }
    folder.succeeds(&format!("render {drawn} -o rendered.png"));
    assert!(folder.read("noisefield.png") == folder.read("rendered.png"));
}
