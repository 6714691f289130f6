use kurbo::Shape;

use super::*;
use crate::testing::{assert_close, pixels, scene};

#[test]
fn path_data_that_is_wrong_or_would_run_away_is_refused() {
    for data in
        ["circle", "M0 0 L1", "M0 0 A1e300 1e300 0 1 1 9 9", "M0 0 l1e9 0 l1e9 0", &"M0 0C9 0 0 9 9 9".repeat(9000)]
    {
        assert!(Outline::from_data(data).is_err(), "{data}");
    }
}

fn set(text: &str, alignment: f64) -> Outline {
    Font::builtin().set(&TextSetting { alignment, ..TextSetting::plain(text) }).unwrap()
}

/// The expected widths, as multiples of a capital's height, are what fontTools reads from the font.
#[test]
fn text_is_kerned() {
    let aspect = |text| set(text, 0.0).bounds().aspect_ratio_width();
    assert_close(aspect("HAVH"), 3.7251, 0.002);
    assert!(aspect("HAVH") < 3.8394 - 0.05);
}

#[test]
fn lines_are_aligned() {
    for alignment in [0.0, 0.5, 1.0] {
        let outline = set("HHHHHHHH\nH", alignment);
        let bounds = outline.bounds();
        let lower = outline.edges().chains().flatten().filter(|corner| corner.y > 0.0).map(|corner| corner.x);
        let left = lower.fold(f64::MAX, f64::min);
        assert_close(left / bounds.width() + 0.5, 0.89 * alignment, 0.02);
    }
    let missing = Font::builtin().set(&TextSetting::plain("a山"));
    assert!(missing.unwrap_err().to_string().contains("no outline for '山'"));
}

#[test]
fn a_picture_is_held_once_and_a_blank_one_takes_little_memory() {
    let blank = Image::take(::image::GrayImage::new(1024, 1024).into()).unwrap().0;
    assert!(blank.allocation().bytes < 1024 * 1024 / 10);
    assert_eq!(Image::from_base64(&blank.to_base64()).unwrap().allocation(), blank.allocation());
}

#[test]
fn letter_spacing_adds_its_width_between_letters() {
    let aspect = |tracking| {
        Font::builtin()
            .set(&TextSetting { tracking, ..TextSetting::plain("HHH") })
            .unwrap()
            .bounds()
            .aspect_ratio_width()
    };
    // A capital of Inter is 0.7275 ems high.
    assert_close(aspect(0.25) - aspect(0.0), 2.0 * 0.25 / 0.7275, 0.003);
}

#[test]
fn a_fine_checker_that_is_drawn_small_is_an_even_gray() {
    let checker = ::image::GrayImage::from_fn(601, 601, |x, y| [if (x + y) % 2 == 0 { 0 } else { 255 }].into());
    let settings =
        "color.dither=false color.range=[-1,1] layers.a.kind=image layers.a.blend=mix layers.a.size=[1000,1000]";
    let mut scene = scene("", settings);
    scene.layers[0].image = Image::take(checker.into()).unwrap().0;
    for side in [37, 97, 230, 410] {
        scene.canvas.reshape(crate::base::geometry::Size::new(side, side));
        let mut worst = |smooth| {
            scene.layers[0].smooth = smooth;
            pixels(&scene).iter().map(|pixel| pixel[0].abs_diff(128)).max().unwrap()
        };
        assert!(worst(true) <= 2 && worst(false) > 60, "{side}: {}", worst(true));
    }
}

/// Returns the width of a line in ems, and the area that its letters cover.
fn measure(font: &Font, text: &str) -> [f64; 2] {
    let (path, width) = font.line(text).unwrap();
    [width, path.area().abs()]
}

#[test]
#[ignore = "needs the font FreeSerif"]
fn each_script_of_a_line_is_shaped_as_it_is_alone() {
    let font = Font::installed("FreeSerif", 400.0).unwrap();
    for [first, second] in [["A", "हिन्दी किताब"], ["שלום", "مرحبا"]] {
        let parts = [first, " ", second].map(|text| measure(&font, text));
        for (quantity, together) in measure(&font, &format!("{first} {second}")).into_iter().enumerate() {
            assert_close(together, parts.iter().map(|part| part[quantity]).sum(), 1e-6);
        }
    }
}

#[test]
#[ignore = "needs the fonts FreeSerif and Inter"]
fn a_font_is_found_by_its_name_and_weight() {
    let weight_of = |weight| Font::installed("freeserif", weight).unwrap().fixed_weight();
    assert!(weight_of(400.0) == Some(400.0) && weight_of(750.0) >= Some(600.0));
    assert_eq!(Font::installed("FreeSerif Italic", 400.0).unwrap().name(), "FreeSerif Italic");
    assert!(
        Font::installed_names().contains(&"FreeSerif Italic".into()) && Font::installed("No such", 400.0).is_none()
    );

    let variable = Font::installed("Inter", 400.0).unwrap();
    assert_eq!(variable.fixed_weight(), None);
    let stem = |font: &Font, weight| {
        font.set(&TextSetting { weight, ..TextSetting::plain("I") }).unwrap().bounds().aspect_ratio_width()
    };
    assert!(stem(&variable, 100.0) < 0.5 * stem(&variable, 400.0));
    assert_close(stem(&variable, 600.0), stem(Font::builtin(), 600.0), 0.01);
}

#[test]
fn a_pens_curve_passes_through_its_points_and_is_read_back() {
    let points = [[10.0, 20.5], [300.0, -40.0], [310.0, -35.0], [310.0, -35.0], [90.0, 200.0]].map(glam::DVec2::from);
    for (count, is_closed) in [(0, false), (1, false), (2, false), (5, false), (3, true), (5, true)] {
        let curve = PenCurve { points: points[..count].into(), is_closed };
        assert_eq!(PenCurve::of(&curve.outline().unwrap()).as_ref(), Some(&curve));
        for segment in 0..curve.segment_count() {
            assert_eq!([0.0, 1.0].map(|end| curve.at(segment, end)), [points[segment], points[(segment + 1) % count]]);
        }
    }
    assert!(PenCurve::of(&Outline::from_data("M0 0 L9 1 Q12 9 5 8 Z").unwrap()).is_none());
}
