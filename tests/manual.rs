//! The manual's commands run, its examples of files open, and its links lead somewhere.

#![cfg(all(feature = "app", unix))]

mod common;

use std::{
    fs,
    path::{Path, PathBuf},
};

use common::{Folder, PROGRAM};
use noisefield_engine::{deck::Deck, scene::Scene};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Returns the path and the text of each page.
fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let readmes = ["README.md", "crates/noise/README.md"].map(|name| Path::new(ROOT).join(name));
    docs.chain(readmes).map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// Returns the contents of a page's code blocks in one language.
fn blocks<'a>(page: &'a str, language: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Returns a page without its code blocks.
fn prose(page: &str) -> String {
    page.split("```").step_by(2).collect()
}

/// Returns the name by which a link leads to a heading.
fn anchor(heading: &str) -> String {
    let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
    words.replace(|letter: char| !letter.is_alphanumeric() && !"-_".contains(letter), "")
}

#[test]
fn every_link_leads_to_a_file_and_a_heading_and_every_screenshot_is_shown() {
    let mut linked = Vec::new();
    for (path, page) in pages() {
        for link in prose(&page).split("](").skip(1).filter_map(|rest| rest.split(')').next()) {
            if link.contains("://") {
                continue;
            }
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = prose(&fs::read_to_string(&target).unwrap());
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(target.exists() && (heading.is_empty() || has_heading()), "{}: {link}", path.display());
            linked.push(target.canonicalize().unwrap());
        }
    }
    for screenshot in fs::read_dir(Path::new(ROOT).join("screenshots")).unwrap() {
        let path = screenshot.unwrap().path().canonicalize().unwrap();
        assert!(linked.contains(&path), "no page shows {}", path.display());
    }
}

#[test]
fn every_example_of_a_scene_or_a_deck_opens() {
    for (path, page) in pages().into_iter().filter(|(path, _)| !path.ends_with("noise/README.md")) {
        for text in blocks(&page, "toml") {
            let outcome = if Deck::is_in(text) {
                Deck::from_toml(text).map(drop)
            } else {
                Scene::from_toml(text).and_then(|scene| scene.check())
            };
            assert_eq!(outcome, Ok(()), "{}:\n{text}", path.display());
        }
    }
}

/// Returns a folder with the user's own files, as the manual names them.
fn folder_with_inputs() -> Folder {
    let folder = Folder::new();
    let ramp = |x: u32, y: u32| 2 * x + y;
    image::RgbImage::from_fn(64, 64, |x, y| [ramp(x, y) as u8, 90, 40].into()).save(folder.path("me.jpg")).unwrap();
    let heights = image::ImageBuffer::from_fn(64, 64, |x, y| image::Luma([300 * ramp(x, y) as u16]));
    heights.save(folder.path("dem.tif")).unwrap();
    fs::copy(Path::new(ROOT).join("assets/fonts/Inter-Regular.otf"), folder.path("serif.ttf")).unwrap();
    let logo = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle cx="4" cy="4" r="4"/></svg>"#;
    folder.write("logo.svg", logo);
    folder.write("week-3.toml", "stay = 0.2\n[[slides]]\npreset = 'marble'\n[[slides]]\npreset = 'wood'");
    folder
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_command_runs() {
    // The README's commands start the program through Cargo, which has built it for this test already.
    let functions = format!("noisefield() {{ '{PROGRAM}' \"$@\"; }}\n");
    let mut count = 0;
    for (path, page) in pages() {
        let folder = folder_with_inputs();
        let script = blocks(&page, "sh").collect::<String>().replace("\\\n", " ");
        let script =
            script.replace("cargo run --release --", "noisefield").replace("cargo run --release", "noisefield");
        let is_ours = |line: &&str| line.starts_with("noisefield") || line.contains("| noisefield ");
        for command in script.lines().filter(is_ours) {
            let output = folder.command("sh", "-c").arg(format!("{functions}{command}")).output().unwrap();
            let errors = String::from_utf8_lossy(&output.stderr);
            // A command for the window has read its arguments and its files by the time that it misses the display.
            let has_run = output.status.success() || errors.contains("there is no display");
            // Every PNG that carries a user's photo comes with a reminder of that.
            let has_warned = errors.lines().any(|line| line.contains("warning") && !line.contains("export.scene"));
            assert!(has_run && !has_warned, "{}: {command}\n{errors}", path.display());
            count += 1;
        }
    }
    assert!(count > 25, "{count}");
}
