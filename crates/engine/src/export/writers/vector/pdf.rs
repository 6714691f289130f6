//! Writes a PDF of one page, with its trim and its bleed marked for a printer.

use std::io::Write;

use glam::DVec2;
use pdf_writer::{
    Content, Filter, Finish, Name, Pdf, Rect, Ref,
    types::{LineCapStyle, LineJoinStyle},
};

use super::Drawing;
use crate::{
    base::{error::Result, progress::Progress},
    export::paper::MM_PER_INCH,
    values::color::Rgb,
};

const POINTS_PER_MM: f64 = 72.0 / MM_PER_INCH;
/// The name of the form that holds the drawing, so that the bleed can repeat it.
const DRAWING: Name = Name(b"Drawing");

/// Writes the drawing, with a bleed of `bleed` millimeters.
pub fn write(drawing: &Drawing, bleed: f64, progress: &Progress, file: &mut impl Write) -> Result<()> {
    let [width, height] = drawing.millimeters.map(|side| (side * POINTS_PER_MM) as f32);
    let bleed = (bleed * POINTS_PER_MM) as f32;
    let sheet = Rect::new(0.0, 0.0, width + 2.0 * bleed, height + 2.0 * bleed);
    let [catalog, pages, page, contents, form] = [1, 2, 3, 4, 5].map(Ref::new);

    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let mut writer = pdf.page(page);
    writer.parent(pages).contents(contents).media_box(sheet).bleed_box(sheet);
    writer.trim_box(Rect::new(bleed, bleed, bleed + width, bleed + height));
    writer.resources().x_objects().pair(DRAWING, form);
    writer.finish();

    let mut content = Content::new();
    if let Some(paper) = drawing.paper {
        let [r, g, b] = fractions(paper);
        content.set_fill_rgb(r, g, b).rect(0.0, 0.0, sheet.x2, sheet.y2).fill_nonzero();
    }
    // The drawing itself, and for the bleed its mirror image across each edge.
    let copies = |side: f32| {
        [(1.0, bleed), (-1.0, bleed), (-1.0, bleed + 2.0 * side)].into_iter().take(if bleed > 0.0 { 3 } else { 1 })
    };
    for (across, x) in copies(width) {
        for (up, y) in copies(height) {
            content.save_state().transform([across, 0.0, 0.0, up, x, y]).x_object(DRAWING).restore_state();
        }
    }
    pdf.stream(contents, &content.finish());

    let marks = miniz_oxide::deflate::compress_to_vec_zlib(&marks(drawing, height, progress)?, 3);
    pdf.form_xobject(form, &marks).bbox(Rect::new(0.0, 0.0, width, height)).filter(Filter::FlateDecode);
    Ok(file.write_all(&pdf.finish())?)
}

/// Returns red, green and blue from 0 to 1.
fn fractions(color: Rgb) -> [f32; 3] {
    color.levels().map(|level| level / 255.0)
}

/// Returns the content stream of all strokes and fills. `height` is the height of the trimmed page, in points.
fn marks(drawing: &Drawing, height: f32, progress: &Progress) -> Result<Vec<u8>> {
    let scale = (drawing.millimeters_per_unit * POINTS_PER_MM).as_vec2();
    let mut content = Content::new();
    if let Some(rectangle) = drawing.clip_rectangle() {
        let [corner, size] = rectangle.map(|millimeters| (millimeters * POINTS_PER_MM).as_vec2());
        content.rect(corner.x, corner.y, size.x, size.y).clip_nonzero().end_path();
    }
    let corner = (drawing.corner * POINTS_PER_MM).as_vec2();
    content.transform([scale.x, 0.0, 0.0, -scale.y, corner.x, height - corner.y]);
    content.set_line_join(LineJoinStyle::RoundJoin);
    content.set_line_cap(if drawing.pen_width.is_some() { LineCapStyle::RoundCap } else { LineCapStyle::ButtCap });
    for layer in &drawing.layers {
        let [r, g, b] = fractions(layer.color);
        content.set_stroke_rgb(r, g, b).set_fill_rgb(r, g, b);
        for stroke in &layer.strokes {
            add_path(content.set_line_width(stroke.width as f32), &stroke.path).stroke();
            progress.check()?;
        }
        for rings in &layer.fills {
            for ring in rings {
                add_path(&mut content, ring).close_path();
            }
            content.fill_nonzero();
            progress.check()?;
        }
    }
    Ok(content.finish().to_vec())
}

/// Appends a path, with its coordinates rounded to three decimals.
fn add_path<'a>(content: &'a mut Content, path: &[DVec2]) -> &'a mut Content {
    for (number, point) in path.iter().map(|point| ((point * 1000.0).round() / 1000.0).as_vec2()).enumerate() {
        if number == 0 {
            content.move_to(point.x, point.y);
        } else {
            content.line_to(point.x, point.y);
        }
    }
    content
}
