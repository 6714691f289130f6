use kurbo::{BezPath, Shape};

use crate::values::media::svg;

/// Returns which of five points across the middle of a drawing are inside its silhouette.
fn inside_along_middle(elements: &str) -> [bool; 5] {
    let text = format!("\u{feff}<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{elements}</svg>");
    let (outline, _) = svg::read(&text).unwrap();
    let bounds = outline.bounds();
    let path = BezPath::from_svg(outline.data()).unwrap();
    [0.02, 0.3, 0.5, 0.7, 0.98].map(|x| path.contains((bounds.x0 + x * bounds.width(), bounds.center().y + 0.3).into()))
}

#[test]
fn an_svg_with_a_huge_arc_is_refused_before_it_is_cut_into_curves() {
    let read = |shape: &str| svg::read(&format!("<svg xmlns='http://www.w3.org/2000/svg'>{shape}</svg>"));
    for shape in ["<path d='M0 0A4 5 0 1 1 25 5e70'/>", "<path d='M0 5e70A4 5 0 1 1 0 0 !'/>", "<circle r='1e38'/>"] {
        assert!(read(shape).unwrap_err().to_string().contains("beyond 1e9"), "{shape}");
    }
    // As in a browser, a path is used up to its first syntax error.
    assert!(read("<path d='M9 20A4 5 0 1 1 18 20Z !'/>").is_ok());
}

#[test]
fn an_svg_becomes_its_silhouette() {
    let ring = [true, false, false, false, true];
    for (elements, expected) in [
        ("<circle cx='50' cy='50' r='40' fill='none' stroke='red' stroke-width='8'/>", ring),
        ("<path fill-rule='evenodd' d='M0 0H90V90H0Z M9 9H81V81H9Z'/>", ring),
        (
            "<rect width='100' height='100' fill='#fff'/><circle cx='50' cy='50' r='30'/>\
             <circle cx='50' cy='50' r='25' fill='white'/>",
            ring,
        ),
        (
            "<rect width='100' height='100' fill='navy'/><circle cx='50' cy='50' r='30' fill='white'/>\
             <circle cx='50' cy='50' r='25' fill='navy'/>",
            ring,
        ),
        (
            "<path d='M0 0H90V9H0Z'/><path d='M0 0H90V9H0Z' fill='red'/>\
             <g fill='white'><path d='M9 -5H60V20H9Z'/><path d='M30 -5H81V20H30Z'/></g>",
            ring,
        ),
        ("<path d='M0 0H60V9H0Z'/><path d='M40 0V9H100V0Z'/>", [true; 5]),
        (
            "<g fill='white'><rect width='10' height='9'/><rect width='10' height='9' transform='translate(90)'/></g>",
            ring,
        ),
    ] {
        assert_eq!(inside_along_middle(elements), expected, "{elements}");
    }
    let only_text = "<svg xmlns='http://www.w3.org/2000/svg' width='9' height='9'><text>Hi</text></svg>";
    assert!(svg::read(only_text).unwrap_err().to_string().contains("convert text to paths"));
}

#[test]
fn a_tangle_is_refused_before_its_crossings_are_sought() {
    use rand::RngExt;
    let mut rng = crate::testing::seeded(1);
    let points: Vec<_> = (0..200_000).map(|_| rng.random_range(0..1000).to_string()).collect();
    let text = format!(r#"<svg xmlns="http://www.w3.org/2000/svg"><polygon points="{}"/></svg>"#, points.join(" "));
    assert!(svg::read(&text).unwrap_err().to_string().contains("simplify it"));
}

#[test]
fn a_huge_radius_is_refused_in_any_unit() {
    let drawing = |root: &str, inside: &str| {
        svg::read(&format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {root}>{inside}</svg>"#))
    };
    for (root, inside) in [
        (r#"viewBox="0 0 1e30 1e30""#, r#"<circle r="50%"/>"#),
        (r#"width="9" height="9""#, r#"<circle r="1em" font-size="1e30"/>"#),
        (
            r#"width="9" height="9""#,
            r#"<style>g { font: 1e6em serif }</style><g><g><ellipse rx="1e3em" ry="1"/></g></g>"#,
        ),
        (r#"width="9" height="9""#, r#"<g style="font-size:1e6em"><g font-size="1e6em"><circle r="2ex"/></g></g>"#),
        (
            r#"width="9" height="9""#,
            r#"<svg width="1e30" height="1e30"><rect width="100%" height="100%" rx="40%"/></svg>"#,
        ),
    ] {
        assert!(drawing(root, inside).unwrap_err().to_string().contains("is beyond 1e9"), "{inside}");
    }
    drawing(r#"viewBox="0 0 900 900""#, r#"<circle r="50%"/><circle r="3em" font-size="150%"/>"#).unwrap();
}

/// Returns the share of its bounds that a drawing's silhouette covers, the width of those over their height, and the note.
fn measured(elements: &str) -> (f64, f64, Option<String>) {
    let text = format!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 100 100'>{elements}</svg>");
    let (outline, note) = svg::read(&text).unwrap();
    let bounds = outline.bounds();
    (BezPath::from_svg(outline.data()).unwrap().area().abs() / bounds.area(), bounds.aspect_ratio_width(), note)
}

#[test]
fn clips_masks_dashes_and_the_page_cut_a_drawing_and_shadows_are_left_out() {
    const DISC: &str = "<circle cx='50' cy='50' r='40'/>";
    let disc = std::f64::consts::FRAC_PI_4;
    let fade = |from, to| {
        format!(
            "<linearGradient id='g'><stop stop-color='{from}'/><stop offset='1' stop-color='{to}'/></linearGradient>"
        )
    };
    for (elements, share, aspect) in [
        (
            format!("<clipPath id='c'>{DISC}</clipPath><rect width='99' height='99' fill='red' clip-path='url(#c)'/>"),
            disc,
            1.0,
        ),
        (
            format!(
                "<clipPath id='c'><path d='M0 0H99V50H0Z'/></clipPath><g transform='scale(.5)' clip-path='url(#c)'>{DISC}</g>"
            ),
            disc,
            2.0,
        ),
        (
            format!(
                "<mask id='m'><path d='M0 0H99V99H0Z' fill='#fff'/>{DISC}</mask><path d='M5 5H95V95H5Z' mask='url(#m)'/>"
            ),
            1.0 - disc * 64.0 / 81.0,
            1.0,
        ),
        ("<path d='M0 50H90' stroke='#000' stroke-width='10' stroke-dasharray='10'/>".into(), 5.0 / 9.0, 9.0),
        ("<path d='M10 10H90V30H10Z' stroke='#fff' stroke-width='16' paint-order='stroke'/>".into(), 1.0, 4.0),
        (format!("{DISC}<rect x='400' width='80' height='80'/><!-- <text> -->"), disc, 1.0),
        (format!("<circle cx='58' cy='58' r='40' opacity='.3'/>{DISC}"), disc, 1.0),
        (format!("{}<path d='M0 0H99V60H0Z' fill='url(#g)'/>{DISC}", fade("#fff", "#dde")), disc, 1.0),
        (format!("{}<path d='M0 0H99V60H0Z' fill='url(#g)'/>{DISC}", fade("#000", "transparent")), disc, 1.0),
        (format!("{}<g fill='url(#g)'>{DISC}</g>", fade("#fd0", "#f80")), disc, 1.0),
    ] {
        let (found_share, found_aspect, note) = measured(&elements);
        assert!(
            (found_share - share).abs() < 2e-3 && (found_aspect - aspect).abs() < 2e-3,
            "{elements}: {found_share} {found_aspect}"
        );
        assert_eq!(note, None, "{elements}");
    }
    let blurred = format!("<filter id='f'><feGaussianBlur stdDeviation='3'/></filter><g filter='url(#f)'>{DISC}</g>");
    assert!(measured(&blurred).2.unwrap().contains("filters"));
    let dust =
        "<svg xmlns='http://www.w3.org/2000/svg'><path d='M0 0H900' stroke='red' stroke-dasharray='1e-5'/></svg>";
    assert!(svg::read(dust).unwrap_err().to_string().contains("simplify it"));
}
