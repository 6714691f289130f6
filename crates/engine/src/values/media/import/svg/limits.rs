//! The limits that keep an SVG from filling the memory or taking hours.

use svgtypes::{Length, LengthUnit};
use usvg::roxmltree::Document;

use crate::{
    base::error::{Error, Result},
    values::media::outline,
};

pub const MAX_POINTS: usize = 120_000;
/// The limit on changes between ink and paper. Each one costs a pass over the entire silhouette.
pub const MAX_CHANGES: usize = 400;
/// The limit on the total length of the edges, as a multiple of the drawing's longer side. A tangle of edges has
/// about the square of that many crossings.
pub const MAX_LENGTH: f64 = 2000.0;
/// The limit on the points that all clips and masks handle together. Each mark is cut by every one around it.
pub const MAX_CLIPPED_POINTS: usize = 40 * MAX_POINTS;

/// Refuses huge arcs and overlong paths. usvg cuts an arc into any number of curves, which could fill the memory.
pub fn check_arcs(xml: &Document) -> Result<()> {
    let largest_unit = largest_relative_unit(xml);
    let mut curves = 0;
    for attribute in xml.descendants().flat_map(|node| node.attributes()) {
        match (attribute.name(), attribute.value().parse::<Length>()) {
            ("d", _) => curves += outline::parse(attribute.value())?.elements().len(),
            ("r" | "rx" | "ry", Ok(Length { number, unit })) => {
                let is_relative = matches!(unit, LengthUnit::Percent | LengthUnit::Em | LengthUnit::Ex);
                outline::check_range(if is_relative { number * largest_unit(unit) } else { number })?;
            }
            _ => {}
        }
        if curves > outline::MAX_EDGES {
            return Err(too_complex());
        }
    }
    Ok(())
}

/// Returns a function that bounds the length of one percent or one em anywhere in a drawing.
///
/// A percentage is of a viewport, and an em is a font size. Either can be relative in its turn, so the bound is the
/// largest absolute size times every factor above 1. Sizes in style sheets count too.
fn largest_relative_unit(xml: &Document) -> impl Fn(LengthUnit) -> f64 + use<> {
    let bound = |texts: Vec<&str>| {
        let (mut largest, mut factor) = (100.0_f64, 1.0);
        let words =
            texts.into_iter().flat_map(|text| text.split([' ', '\t', '\n', '\r', ',', ':', ';', '/', '}', '!']));
        for Length { number, unit } in words.filter_map(|word| word.parse().ok()) {
            match unit {
                LengthUnit::Percent => factor *= (number.abs() / 100.0).max(1.0),
                LengthUnit::Em | LengthUnit::Ex => factor *= number.abs().max(1.0),
                _ => largest = largest.max(number.abs()),
            }
        }
        largest * factor
    };
    let values = |names: &[&str]| -> Vec<&str> {
        let attributes = xml.descendants().flat_map(|node| node.attributes());
        attributes.filter(|attribute| names.contains(&attribute.name())).map(|attribute| attribute.value()).collect()
    };
    let sheets = xml.descendants().filter(usvg::roxmltree::Node::is_text).filter_map(|node| node.text());
    let styles = values(&["style"]).into_iter().chain(sheets);
    let font_rules = styles.flat_map(|style| style.split(';')).filter_map(|rule| Some(rule.split_once("font")?.1));
    let em = bound(font_rules.chain(values(&["font-size"])).collect());
    let sides = values(&["viewBox", "width", "height"]);
    let has_sides_in_ems = sides.iter().any(|side| side.contains("em") || side.contains("ex"));
    let viewport = bound(sides) * if has_sides_in_ems { em } else { 1.0 };
    move |unit| if unit == LengthUnit::Percent { viewport / 100.0 } else { em }
}

pub fn too_complex() -> Error {
    Error::invalid(format!(
        "this SVG has over {MAX_POINTS} points, edges over {MAX_LENGTH} times as long as it is wide, \
         over {MAX_CHANGES} changes between ink and paper, or too many clipped shapes; simplify it"
    ))
}
