//! The command line among signals, links, permissions and missing programs.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    process::Child,
};

use super::*;

fn signal(folder: &Folder, child: &Child, name: &str) {
    printed(folder.command("sh", "-c").arg(format!("kill -{name} {}", child.id())).output().unwrap());
}

fn mode(path: std::path::PathBuf) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

const STILL_AND_SEQUENCE: [(&str, &str); 2] = [
    ("render --size 8x8 -o a.png", "a.png"),
    ("render --size 8x8 --set view.rate=1 --frames 1 -o a.png", "a-0000.png"),
];

#[test]
fn with_no_display_it_says_what_to_do() {
    for arguments in ["", "--lesson 4.3", "#v1/lesson/4.3/"] {
        assert!(complaint(Folder::new().run(arguments, "")).contains("there is no display"));
    }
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
    for name in [
        "a.png",
        "a.jpg",
        "a.webp",
        "a.tif",
        "a.tga",
        "a.r16",
        "a.exr",
        "a.npy",
        "a.apng",
        "a.gif",
        "a.svg",
        "a.png --frames 2",
    ] {
        let folder = Folder::new();
        let old = &name[..name.find(' ').unwrap_or(name.len())];
        folder.write(old, "old");
        let render = format!("render --preset plotter --scale 0.2 --set view.rate=1 --set export.dpi=96 -o {name}");
        let script = format!("trap '' XFSZ; ulimit -f 16; exec \"$0\" {render}");
        let line = complaint(folder.command("sh", "-c").args([&script, PROGRAM]).output().unwrap());
        assert!(line.contains(old) && line.contains("too large"), "{line}");
        assert_eq!((folder.names(), folder.read(old)), (vec![old.to_owned()], b"old".to_vec()));
    }
}

/// The targets are in `/dev/shm`, because it is a separate file system.
#[test]
fn a_link_is_followed_and_kept_even_if_it_dangles_or_leaves_the_file_system() {
    let far = tempfile::tempdir_in("/dev/shm").unwrap();
    for (arguments, name) in STILL_AND_SEQUENCE {
        let folder = Folder::new();
        folder.write("usual", "");
        let target = far.path().join(name);
        symlink(&target, folder.path(name)).unwrap();
        folder.succeeds(arguments);
        assert!(folder.path(name).is_symlink() && fs::read(&target).unwrap().starts_with(b"\x89PNG"));
        assert_eq!(mode(target), mode(folder.path("usual")));
    }
    let folder = Folder::new();
    symlink(far.path().join("second.png"), folder.path("a-0001.png")).unwrap();
    folder.succeeds("render --size 8x8 --set view.rate=1 --frames 2 -o a.png");
    assert_eq!(fs::read_dir(far.path()).unwrap().count(), 3);
}

#[test]
fn a_private_file_stays_private_and_a_read_only_one_is_refused() {
    for (arguments, name) in STILL_AND_SEQUENCE {
        let folder = Folder::new();
        folder.write(name, "old");
        fs::set_permissions(folder.path(name), Permissions::from_mode(0o444)).unwrap();
        assert!(complaint(folder.run(arguments, "")).contains("is read-only"));
        assert_eq!(folder.read(name), b"old");
        fs::set_permissions(folder.path(name), Permissions::from_mode(0o600)).unwrap();
        folder.succeeds(arguments);
        assert!(mode(folder.path(name)) == 0o600 && folder.read(name) != b"old");
    }
}

/// When the disk is full, ffmpeg 5 prints an error but still exits with 0.
#[test]
fn an_ffmpeg_that_complains_replaces_nothing() {
    for (says, advice) in [
        ("Error writing trailer: No space left on device", "No space left"),
        ("Unknown encoder libx264", "install a build"),
    ] {
        let folder = Folder::new();
        folder.write("a.mp4", "old");
        folder.write("ffmpeg", &format!("#!/bin/sh\ncat >video.mp4\necho {says} >&2\n"));
        printed(folder.command("chmod", "+x ffmpeg").output().unwrap());
        let mut command = folder.command(PROGRAM, "render --preset fire --size 16x16 --frames 2 -o a.mp4");
        let output = command.env("PATH", format!("{}:/bin:/usr/bin", folder.path("").display())).output();
        assert!(complaint(output.unwrap()).contains(advice));
        assert_eq!((folder.names().len(), folder.read("a.mp4")), (2, b"old".to_vec()));
    }
}

#[test]
fn under_nohup_a_hangup_is_ignored() {
    let folder = Folder::new();
    let child = folder
        .command("nohup", "")
        .arg(PROGRAM)
        .args("render --preset fire --size 320x180 --frames 90 -o a.png".split(' '))
        .spawn()
        .unwrap();
    common::wait_for(|| folder.names().pop());
    signal(&folder, &child, "HUP");
    printed(child.wait_with_output().unwrap());
    assert_eq!(folder.names().len(), 90);
}

#[test]
fn the_next_export_clears_what_a_killed_one_left_and_spares_a_running_one() {
    let folder = Folder::new();
    let mut child = folder.command(PROGRAM, "render --preset fire -o a.png --frames 100000").spawn().unwrap();
    let hidden = common::wait_for(|| folder.names().pop().filter(|name| folder.path(name).join("lock").exists()));
    folder.succeeds("render --size 8x8 -o b.png");
    assert_eq!(folder.names(), [hidden.as_str(), "b.png"]);
    child.kill().unwrap();
    child.wait().unwrap();
    folder.succeeds("render --size 8x8 -o b.png");
    assert_eq!(folder.names(), ["b.png"]);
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
    signal(&folder, &child, "INT");
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert!(folder.names().is_empty());
}
