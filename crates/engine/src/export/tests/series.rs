//! Tests of sheets, varied keys and comparisons.

use tempfile::TempDir;

use super::{exported, names_in, png_frames};
use crate::{
    base::progress::Progress,
    export::*,
    sampling::values_of,
    scene::Scene,
    testing::{pixels, scene, with, with_track},
};

const WIDTH: usize = 48;
const HEIGHT: usize = 30;

fn small(preset: &str, settings: &str) -> Scene {
    scene(preset, &format!("canvas.width={WIDTH} canvas.height={HEIGHT} {settings}"))
}

fn sheet_of(scene: &Scene) -> Vec<[u8; 4]> {
    png_frames(&exported(scene, "sheet.png").0).remove(0)
}

/// Returns the pixels of the cell with this top left corner.
fn cell<T: Copy>(sheet: &[T], sheet_width: usize, [left, top]: [usize; 2]) -> Vec<T> {
    sheet.chunks(sheet_width).skip(top).take(HEIGHT).flat_map(|row| &row[left..][..WIDTH]).copied().collect()
}

#[test]
fn the_first_key_goes_down_a_sheet_and_the_second_across() {
    for preset in ["marble", "ink", "atlas"] {
        let base = small(preset, "flow.particles=200");
        let sheet = sheet_of(&with(
            with(base.clone(), "export.vary", "['noise.seed=1..2', 'noise.octaves=1,2,5']"),
            "export.sheet",
            "[3, 2]",
        ));
        assert_eq!(sheet.len(), 6 * WIDTH * HEIGHT);
        for (row, (column, octaves)) in [0, 1].into_iter().flat_map(|row| [(0, 1), (1, 2), (2, 5)].map(|it| (row, it)))
        {
            let alone = with(with(base.clone(), "noise.seed", row + 1), "noise.octaves", octaves);
            assert_eq!(cell(&sheet, 3 * WIDTH, [column * WIDTH, row * HEIGHT]), pixels(&alone), "{preset}");
        }
    }
}

#[test]
fn gaps_and_labels_leave_the_cells_as_they_are() {
    let base = small("marble", "");
    let sheet = sheet_of(&small(
        "marble",
        "export.vary=noise.seed=7..9 export.picks=[2,0] export.sheet=[2,1] export.gap=3 export.labels=true",
    ));
    let width = 2 * WIDTH + 9;
    assert_eq!(sheet.len(), width * (HEIGHT + 16 + 6));
    assert_eq!(cell(&sheet, width, [3, 3]), pixels(&with(base.clone(), "noise.seed", 9)));
    assert_eq!(cell(&sheet, width, [WIDTH + 6, 3]), pixels(&with(base, "noise.seed", 7)));
    assert!(sheet[..3 * width].iter().all(|&pixel| pixel == [255; 4]));
    assert!(sheet[(HEIGHT + 3) * width..].iter().filter(|pixel| pixel[0] < 160).count() > 30);
}

#[test]
fn a_flipbook_holds_the_frames_of_one_loop_with_their_alpha() {
    let looped = small("flame", "view.loop=60");
    let sheet = sheet_of(&with(looped.clone(), "export.sheet", "[2, 2]"));
    for frame in 0..4 {
        assert_eq!(
            cell(&sheet, 2 * WIDTH, [frame % 2 * WIDTH, frame / 2 * HEIGHT]),
            pixels(&with(looped.clone(), "view.step", 15 * frame))
        );
    }
    assert!(sheet.iter().any(|pixel| pixel[3] == 0));
}

#[test]
fn a_sheet_of_heights_is_a_volume() {
    let base = small("", "");
    let (bytes, _) = exported(&small("", "export.vary=view.time=0..1:2 export.sheet=[2,1]"), "slices.npy");
    let values: Vec<f32> = bytes[128..].as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    assert_eq!(cell(&values, 2 * WIDTH, [WIDTH, 0]), values_of(&with(base, "view.time", 1)).unwrap());
}

#[test]
fn a_series_is_also_a_film_or_numbered_files_that_carry_their_own_scenes() {
    let varied = small("", "export.vary=color.palette=gray,#ff000080");
    let alone = ["gray", "#ff000080"].map(|palette| small("", &format!("color.palette={palette}")));
    assert_eq!(png_frames(&exported(&varied, "film.apng").0), alone.each_ref().map(pixels));

    let folder = TempDir::new().unwrap();
    for name in ["a.png", "b.TIF"] {
        Export::new(&varied, folder.path().join(name)).unwrap().run(&Progress::default()).unwrap();
    }
    assert_eq!(names_in(&folder), ["a-0000.png", "a-0001.png", "b-0000.tif", "b-0001.tif"]);
    assert_eq!(Scene::open(folder.path().join("a-0001.png")).unwrap(), alone[1]);
}

#[test]
fn tracks_that_do_not_loop_are_filmed_to_their_end() {
    let tracked = with_track(small("", "export.fps=6"), "noise.persistence", "[[0, 0.25], [30, 0.75]]");
    let frames = png_frames(&exported(&tracked, "sweep.apng").0);
    assert_eq!(frames.len(), 4);
    assert_eq!(frames[3], pixels(&small("", "noise.persistence=0.75")));
    let (_, report) = exported(&with(tracked, "view.loop", 30), "loop.gif");
    assert!(report.warnings[0].starts_with("noise.persistence jumps where the loop closes"));
}

#[test]
fn a_comparison_is_one_picture() {
    let [left, right] = [small("marble", ""), small("wood", "")];
    let picture = |wipe| {
        let folder = TempDir::new().unwrap();
        let pairing = Pairing { left: left.clone(), labels: Default::default(), wipe };
        let report = Export::comparison(&right, &pairing, folder.path().join("both.png"))
            .unwrap()
            .run(&Progress::default())
            .unwrap();
        png_frames(&std::fs::read(&report.files[0]).unwrap()).remove(0)
    };
    let beside = picture(None);
    assert_eq!([0, WIDTH].map(|x| cell(&beside, 2 * WIDTH, [x, 0])), [pixels(&left), pixels(&right)]);
    let both = [pixels(&left), pixels(&right)];
    let wiped: Vec<_> = (0..WIDTH * HEIGHT).map(|index| both[usize::from(index % WIDTH >= 12)][index]).collect();
    assert_eq!(picture(Some(0.25)), wiped);
}

#[test]
fn a_series_that_cannot_be_written_is_refused_before_any_work() {
    for (settings, name, part) in [
        ("export.vary=['noise.seed=1..101','noise.warp=0..1:100']", "a.png", "would make 10100 pictures"),
        ("export.vary=['noise.seed=1','noise.seed=2']", "a.png", "varies twice"),
        ("export.vary=noise.seed=1..7 export.sheet=[3,2]", "a.png", "no room for 7 pictures"),
        ("export.vary=noise.seed=1..2 export.picks=[2]", "a.png", "runs from 0 to 1"),
        ("export.vary=noise.seed=1..2 export.sheet=[2,1]", "a.gif", "a sheet is one picture"),
        ("export.sheet=[2,2]", "a.png", "nothing moves"),
        ("view.rate=1 export.sheet=[101,100]", "a.png", "10000 cells"),
        ("view.rate=1 export.sheet=[2000,1]", "a.png", "65536 a side"),
        ("view.rate=1 export.sheet=[9,1] canvas.width=4096 canvas.height=4096", "a.png", "one row of a sheet"),
        ("mode=planet export.vary=noise.basis=value,unit-gradient", "a.png", "with basis unit-gradient: "),
    ] {
        let error = Export::new(&small("", settings), name).unwrap_err().to_string();
        assert!(error.contains(part), "{error}");
    }
}
