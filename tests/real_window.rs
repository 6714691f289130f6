//! The real program in a real window, on an X server of its own. `.ci/run` asks for these tests.
#![cfg(target_os = "linux")]

mod common;

use std::{
    io::{BufRead, BufReader},
    process::Child,
};

use common::{Folder, PROGRAM, complaint, printed, wait_for};
use noisefield::Scene;

/// A child process that is killed when the test ends, even by a panic.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

/// A virtual X server, and the folder that holds its framebuffer and the test's files.
struct Screen {
    display: String,
    _server: Running,
    folder: Folder,
}

impl Screen {
    const WIDTH: usize = 1400;
    const HEIGHT: usize = 800;

    fn new() -> Self {
        let folder = Folder::new();
        // A server that resets when its last client leaves would drop a program that is just connecting.
        let arguments =
            format!("-displayfd 1 -noreset -nolisten tcp -fbdir . -screen 0 {}x{}x24", Self::WIDTH, Self::HEIGHT);
        let mut server = Running(folder.command("Xvfb", &arguments).spawn().unwrap());
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, folder }
    }

    fn xdotool(&self, arguments: &str) -> std::process::Output {
        self.folder.command("xdotool", arguments).env("DISPLAY", &self.display).output().unwrap()
    }

    /// Starts the program, and returns once its window shows a picture.
    fn open(&self, arguments: &str) -> Running {
        self.open_with(arguments, &[])
    }

    /// Does the same as [`Self::open`], with some environment variables.
    fn open_with(&self, arguments: &str, variables: &[(&str, &str)]) -> Running {
        let mut command = self.folder.command(PROGRAM, arguments);
        command.env("WINIT_X11_SCALE_FACTOR", "1").envs(variables.iter().copied());
        let mut app = Running(command.env("DISPLAY", &self.display).env("HOME", self.folder.path("")).spawn().unwrap());
        wait_for(|| {
            let is_running = app.0.try_wait().unwrap().is_none();
            assert!(is_running, "it has ended: {:?}", app.0.stderr.take().map(std::io::read_to_string));
            self.xdotool("search --onlyvisible --name noisefield windowfocus").status.success().then_some(())
        });
        wait_for(|| self.canvas().iter().any(|&level| level > 100).then_some(()));
        app
    }

    /// Returns the green levels of one row across the canvas. The server's file ends with the screen's pixels.
    fn canvas(&self) -> Vec<u8> {
        let file = self.folder.read("Xvfb_screen0");
        let row = &file[file.len() - 4 * Self::WIDTH * (Self::HEIGHT - 380)..];
        row.chunks(4).skip(400).take(800).map(|pixel| pixel[1]).collect()
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_drag_changes_the_canvas_and_a_key_saves_it_and_a_kill_loses_nothing() {
    let screen = Screen::new();
    let app = screen.open("--preset marble");
    let before = screen.canvas();
    let changed = || screen.canvas().iter().zip(&before).filter(|(now, then)| now.abs_diff(**then) > 20).count();

    // Drag along the seed's slider. The canvas must change while the button is still down.
    printed(
        screen.xdotool("mousemove 140 91 sleep 0.3 mousedown 1 sleep 0.3 mousemove 180 91 sleep 0.3 mousemove 220 91"),
    );
    wait_for(|| (changed() > 100).then_some(()));
    printed(screen.xdotool("sleep 0.5 mouseup 1 sleep 0.5 key s"));
    let saved = wait_for(|| Scene::open(screen.folder.path("noisefield-001.png")).ok());
    let seed = saved.get("noise.seed").unwrap();
    assert!((600..720).contains(&seed.parse().unwrap()), "{seed}");
    screen.folder.succeeds(&format!("render --preset marble --set noise.seed={seed} -o right.png"));
    assert!(screen.folder.read("noisefield-001.png") == screen.folder.read("right.png"));

    let state = || std::fs::read_to_string(screen.folder.path("data/noisefield/state.toml")).unwrap_or_default();
    wait_for(|| state().contains(&saved.to_toml()).then_some(()));
    drop(app);
    wait_for(|| screen.canvas().iter().all(|&level| level == 0).then_some(()));
    let _app = screen.open("");
    printed(screen.xdotool("sleep 0.5 key s"));
    assert_eq!(wait_for(|| Scene::open(screen.folder.path("noisefield-002.png")).ok()), saved);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_library_that_does_not_load_gets_advice() {
    let screen = Screen::new();
    for name in ["libxkbcommon-x11.so", "libxkbcommon-x11.so.0"] {
        screen.folder.write(name, "");
    }
    let mut command = screen.folder.command(PROGRAM, "");
    let output = command.env("DISPLAY", &screen.display).env("LD_LIBRARY_PATH", screen.folder.path("")).output();
    let line = complaint(output.unwrap());
    assert!(line.contains("install libx11-xcb1") && !line.contains(".rs"), "{line}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and xclip"]
fn a_copied_picture_has_the_very_pixels_of_the_export() {
    let screen = Screen::new();
    let scene = "--set canvas.width=64 --set canvas.height=36 --set color.palette=#fdbf5041";
    let _app = screen.open(scene);
    printed(screen.xdotool("sleep 0.5 key ctrl+c"));
    let copied = wait_for(|| {
        let mut command = screen.folder.command("xclip", "-selection clipboard -target image/png -out");
        image::load_from_memory(&command.env("DISPLAY", &screen.display).output().unwrap().stdout).ok()
    });
    assert!(copied.into_rgba8().pixels().all(|pixel| pixel.0 == [253, 191, 80, 65]));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn at_a_high_scale_factor_the_window_fits_the_screen_and_names_its_scene() {
    let screen = Screen::new();
    let _app = screen.open_with("--preset marble", &[("WINIT_X11_SCALE_FACTOR", "2")]);
    wait_for(|| {
        let geometry = printed(screen.xdotool("search --name noisefield getwindowgeometry --shell"));
        let value = |name| geometry.lines().find_map(|line| line.strip_prefix(name)?.parse::<isize>().ok()).unwrap();
        let fits = |start, length, room: usize| value(start) >= 0 && value(start) + value(length) <= room as isize;
        (fits("X=", "WIDTH=", Screen::WIDTH) && fits("Y=", "HEIGHT=", Screen::HEIGHT)).then_some(())
    });
    printed(screen.xdotool("key r"));
    wait_for(|| printed(screen.xdotool("search --name noisefield getwindowname")).starts_with("marble*").then_some(()));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_title_bar_names_an_open_deck() {
    let screen = Screen::new();
    screen.folder.write("week.toml", "title = 'Week 3'\n[[slides]]\npreset = 'wood'");
    let _app = screen.open_with("week.toml", &[]);
    wait_for(|| {
        printed(screen.xdotool("search --name noisefield getwindowname")).starts_with("Week 3 –").then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_terrain_plays_with_the_preview_and_without_it() {
    // These settings leave Mesa with OpenGL ES 2, which can't compile the preview's shaders.
    let old_driver = [("MESA_GL_VERSION_OVERRIDE", "2.1"), ("MESA_GLES_VERSION_OVERRIDE", "2.0")];
    for (variables, has_preview) in [(&[][..], true), (&old_driver[..], false)] {
        let screen = Screen::new();
        let shaders = screen.folder.path("shaders");
        std::fs::create_dir(&shaders).unwrap();
        let capture = [("MESA_SHADER_CAPTURE_PATH", shaders.to_str().unwrap())];
        let _app = screen.open_with("--preset flyover", &[variables, &capture].concat());
        for _ in 0..5 {
            let before = screen.canvas();
            wait_for(|| (screen.canvas() != before).then_some(()));
        }
        assert!(screen.canvas().iter().all(|&level| level > 30));
        let sources = std::fs::read_dir(shaders).unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()));
        assert_eq!(sources.flatten().any(|source| source.contains("gl_InstanceID")), has_preview);
    }
}
