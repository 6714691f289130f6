//! The silhouette of an SVG drawing: what it shows on its page in ink, and not in the paper's color.

mod limits;
mod marks;
#[cfg(test)]
mod tests;

use std::fmt::Display;

use glam::Vec3;
use kurbo::{BezPath, Rect, Shape};
use usvg::{
    ImageHrefResolver, Options, Resolvers, Transform, Tree,
    roxmltree::{Document, ParsingOptions},
};

use crate::{
    base::error::{Error, Result},
    values::media::Outline,
};
use marks::{Collector, Contours, Mark, merged};

/// A color is paper if it differs from the paper's by less than this share of the most that any mark does.
const PALE: f32 = 0.2;
/// The difference from the paper's color, in levels of 255, below which a color is paper in any drawing.
const MIN_CONTRAST: f32 = 16.0;

/// Reads an SVG as its silhouette. Also returns a note if something had to be left out.
pub fn read(text: &str) -> Result<(Outline, Option<String>)> {
    // A drawing from a stranger must not read other files.
    let image_href =
        ImageHrefResolver { resolve_data: Box::new(|_, _, _, _| None), resolve_string: Box::new(|_, _, _| None) };

    let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
    let xml = Document::parse_with_options(text, options).map_err(unreadable)?;
    limits::check_arcs(&xml)?;
    let tree = Tree::from_xmltree(&xml, &Options::default(), &Resolvers { image_href }).map_err(unreadable)?;
    let page = Rect::new(0.0, 0.0, tree.size().width().into(), tree.size().height().into());
    let mut collector = Collector::new(page.size().max_side());
    let marks = collector.marks_of(tree.root(), Transform::identity())?;
    let marks = collector.clipped(marks, &marks::rectangle(page))?;

    let has_element = |name: &str| xml.descendants().any(|node| node.has_tag_name(name));
    let omissions = [
        (has_element("text"), "its text is left out, so convert text to paths first"),
        (has_element("image"), "its pictures are left out"),
        (collector.has_effects, "its filters, patterns and soft masks are drawn as plain, hard shapes"),
    ];
    let note = super::joined(omissions.map(|(applies, note)| applies.then(|| note.into())));
    let silhouette = silhouette(&marks, page)?;
    if silhouette.is_empty() {
        let why = note.map(|note| format!(": {note}")).unwrap_or_default();
        return Err(Error::invalid(format!("this SVG has no shapes on its page{why}")));
    }
    Ok((Outline::from_path(&as_path(&silhouette))?, note))
}

fn unreadable(error: impl Display) -> Error {
    Error::invalid(format!("this is not a readable SVG ({error})"))
}

/// Merges the marks in order: ink is added, and marks in the paper's color are subtracted. A faint mark, such as a
/// shadow, does neither.
///
/// The paper is white, unless the first mark covers the page and so gives it a color. If every mark has the paper's
/// color, all of them count as ink.
fn silhouette(marks: &[Mark], page: Rect) -> Result<Contours> {
    let strongest = marks.iter().map(|mark| mark.opacity).fold(0.0, f32::max);
    let marks: Vec<_> = marks.iter().filter(|mark| mark.opacity >= strongest / 2.0).collect();
    let backdrop = marks.first().filter(|mark| as_path(&mark.contours).area().abs() >= 0.98 * page.area());
    let paper = backdrop.map_or(Vec3::splat(255.0), |mark| mark.color);
    let contrast = |mark: &Mark| (mark.color - paper).abs().max_element();
    let most = marks.iter().map(|mark| contrast(mark)).fold(0.0, f32::max);
    merged(&marks, |mark| most < MIN_CONTRAST || contrast(mark) >= MIN_CONTRAST.max(PALE * most))
}

fn as_path(contours: &Contours) -> BezPath {
    let mut path = BezPath::new();
    for contour in contours {
        for (number, &[x, y]) in contour.iter().enumerate() {
            if number == 0 { path.move_to((x, y)) } else { path.line_to((x, y)) }
        }
        path.close_path();
    }
    path
}
