//! Runs the real program, in a folder of its own.
#![allow(dead_code, reason = "each test program uses a part of this")]

use std::{
    fs,
    io::Write,
    path::PathBuf,
    process::{Command, Output, Stdio},
    time::Duration,
};

use tempfile::TempDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_noisefield");

/// A temporary folder in which a test runs programs.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    /// Returns the names of the folder's entries, sorted.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Prepares a command that runs in this folder, keeps its data here, and has no display.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME"] {
            command.env_remove(name);
        }
        command.env("XDG_DATA_HOME", self.path("data"));
        command
    }

    /// Runs noisefield with `input` on its standard input.
    pub fn run(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(PROGRAM, arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }

    /// Runs noisefield, asserts that it succeeds without a warning, and returns what it printed.
    #[track_caller]
    pub fn succeeds(&self, arguments: &str) -> String {
        printed(self.run(arguments, ""))
    }
}

/// Asserts that a run succeeded with nothing on its standard error, and returns its standard output.
#[track_caller]
pub fn printed(output: Output) -> String {
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

/// Asserts that a run failed without a panic, and returns its one line of error.
#[track_caller]
pub fn complaint(output: Output) -> String {
    let text = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), text.lines().count()), (Some(1), 1), "{text}");
    text
}

/// Polls until there is an answer. The time limit only keeps a failing test from hanging.
#[track_caller]
pub fn wait_for<T>(mut answer: impl FnMut() -> Option<T>) -> T {
    for _ in 0..1200 {
        if let Some(answer) = answer() {
            return answer;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("it never happened");
}
