//! Tests that a drawing stays the same on a page of any size and shape.

use rand::RngExt;

use super::*;
use crate::{
    base::geometry::Size,
    model::page::{CanvasSettings, MAX_SIDE},
    plan::Plan,
    testing::seeded,
};

/// A scene for each way of drawing lines.
const LINE_STYLES: [(&str, &str); 6] = [
    ("plotter", "flow.spacing=30"),
    ("packed", ""),
    ("poster", ""),
    ("contour-plot", "flow.levels=4"),
    ("ridgelines", "flow.spacing=60"),
    ("ink", "flow.particles=200 flow.steps=30"),
];

fn resized(mut scene: Scene, width: usize, height: usize) -> Scene {
    scene.canvas.resize(Size::new(width, height));
    scene
}

fn exported_pixels(scene: &Scene) -> Vec<[u8; 4]> {
    png_frames(&exported(scene, "a.png").0).remove(0)
}

/// Returns a rectangle of a picture that is `width` pixels wide.
fn cut(picture: &[[u8; 4]], width: usize, [left, top]: [usize; 2], [columns, rows]: [usize; 2]) -> Vec<[u8; 4]> {
    picture.chunks(width).skip(top).take(rows).flat_map(|row| &row[left..left + columns]).copied().collect()
}

/// Returns the points of all the paths in a scene's SVG, in millimeters.
fn svg_points(scene: &Scene) -> Vec<[f64; 2]> {
    let text = String::from_utf8(exported(scene, "a.svg").0).unwrap();
    let data = text.split(" d=\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    let pairs = data.flat_map(|data| data.split([' ', 'M', 'L', 'Z'])).filter_map(|pair| pair.split_once(','));
    pairs.map(|(x, y)| [number(x), number(y)]).collect()
}

#[test]
fn a_kept_shape_is_the_same_to_the_last_bit() {
    let mut rng = seeded(1);
    for _ in 0..20_000 {
        let [width, height] = [(); 2].map(|()| {
            let longest = MAX_SIDE >> rng.random_range(0..16);
            rng.random_range(1..=longest)
        });
        let canvas = CanvasSettings { aspect: width as f64 / height as f64, ..CanvasSettings::default() };
        assert_eq!(canvas.height_over_width(), height as f64 / width as f64, "{width} by {height}");
    }
}

#[test]
fn every_line_style_keeps_its_strokes_at_awkward_scales() {
    for (preset, settings) in LINE_STYLES {
        let original = scene(preset, &format!("{settings} canvas.width=248 canvas.height=351"));
        let reference = if original.is_lines() { svg_points(&original) } else { Vec::new() };
        for scale in [0.013, 0.37, 2.0004] {
            let size = original.canvas.size().scaled(scale);
            let scaled = resized(original.clone(), size.width, size.height);
            assert!(Plan::of(&scaled) == Plan::of(&original) && scaled.canvas.fills_page(), "{preset} at {scale}");
            if scale != 0.37 {
                continue;
            }
            let points = if original.is_lines() { svg_points(&scaled) } else { Vec::new() };
            assert_eq!(points.len(), reference.len(), "{preset}");
            let factors = size.as_vector() / original.canvas.size().as_vector();
            for ([x, y], [original_x, original_y]) in points.into_iter().zip(&reference) {
                assert_close(x, original_x * factors.x, 0.005);
                assert_close(y, original_y * factors.y, 0.005);
            }
        }
    }
}

#[test]
fn a_drawing_lies_inside_a_page_on_its_paper_or_is_cropped_to_cover_it() {
    let others = [("marble", ""), ("atlas", ""), ("", "mode=terrain"), ("", "export.map=normal")];
    for (preset, settings) in LINE_STYLES.into_iter().chain(others) {
        let square = scene(preset, &format!("{settings} canvas.width=60 canvas.height=60 flow.paper=#123456"));
        let drawing = exported_pixels(&square);
        let paper = match (square.get("mode").unwrap().as_str(), settings) {
            ("\"flow\"", _) => [0x12, 0x34, 0x56, 255],
            (_, "export.map=normal") => [0, 0, 0, 255],
            _ if square.is_translucent() => [0; 4],
            _ => [255; 4],
        };
        for ([width, height], corner) in [([100, 60], [20, 0]), ([60, 90], [0, 15])] {
            let page = resized(square.clone(), width, height);
            let picture = exported_pixels(&page);
            assert!(cut(&picture, width, corner, [60, 60]) == drawing, "{preset} {settings}");
            assert_eq!([picture[0], picture[width * height - 1]], [paper; 2], "{preset} {settings}");
            assert_eq!(difference(&picture, &pixels(&page)).1, 0);
        }
        let covered = exported_pixels(&with(resized(square, 60, 20), "canvas.fit", "cover"));
        assert!(difference(&covered, &cut(&drawing, 60, [0, 20], [60, 20])).1 <= 1, "{preset} {settings}");
    }
}

#[test]
fn tiles_cut_up_the_page_with_its_paper() {
    let page = scene("marble", "canvas.width=160 canvas.height=40 canvas.aspect=1");
    let picture = exported_pixels(&page);
    for column in 0..4 {
        let settings =
            format!("canvas.width=40 canvas.height=40 canvas.aspect=1 export.tiles=[4,1] export.tile=[{column},0]");
        assert!(exported_pixels(&scene("marble", &settings)) == cut(&picture, 160, [40 * column, 0], [40, 40]));
    }
}

#[test]
fn a_plot_is_centered_with_its_margins_and_never_leaves_its_sheet() {
    // At this resolution a pixel is a millimeter.
    let square = scene("plotter", "flow.spacing=30 canvas.width=100 canvas.height=100 export.dpi=25.4 export.pen=0.3");
    let reference = svg_points(&square);
    let fitted = svg_points(&resized(square.clone(), 160, 100));
    assert_eq!(fitted.len(), reference.len());
    for ([x, y], [original_x, original_y]) in fitted.into_iter().zip(reference) {
        assert_close(x, original_x + 30.0, 0.002);
        assert_close(y, original_y, 0.002);
    }
    let filled = svg_points(&with(resized(square, 100, 40), "canvas.fit", "cover"));
    assert!(filled.iter().all(|[x, y]| (0.0..=100.0).contains(x) && (-0.001..=40.001).contains(y)));
    assert!(filled.iter().any(|[_, y]| y.abs() < 0.002) && filled.iter().any(|[_, y]| *y > 39.998));
}
