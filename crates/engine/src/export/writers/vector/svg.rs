//! Writes an SVG in millimeters, with one Inkscape layer for each pen.

use std::io::Write;

use glam::DVec2;

use super::Drawing;
use crate::base::{error::Result, progress::Progress};

pub fn write(drawing: &Drawing, progress: &Progress, file: &mut impl Write) -> Result<()> {
    let [width, height] = drawing.millimeters;
    let scale = drawing.millimeters_per_unit;
    let path_data = |path: &[DVec2]| {
        let points: Vec<_> = path
            .iter()
            .map(|point| point * scale + drawing.corner)
            .map(|point| format!("{:.3},{:.3}", point.x, point.y))
            .collect();
        format!("M{} L{}", points[0], points[1..].join(" "))
    };
    // The paper is a background color, because a plotter would draw a rectangle.
    let paper = drawing.paper.map(|paper| format!(r#" style="background-color:{paper}""#)).unwrap_or_default();
    let cap = if drawing.pen_width.is_some() { "round" } else { "butt" };

    writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(file, r#"<svg xmlns="http://www.w3.org/2000/svg""#)?;
    write!(file, r#" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape""#)?;
    writeln!(file, r#" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"{paper}>"#)?;
    let mut clip = "";
    if let Some([DVec2 { x, y }, size]) = drawing.clip_rectangle() {
        let rectangle = format!(r#"<rect x="{x:.3}" y="{y:.3}" width="{:.3}" height="{:.3}"/>"#, size.x, size.y);
        writeln!(file, r#"<defs><clipPath id="canvas">{rectangle}</clipPath></defs>"#)?;
        clip = r#" clip-path="url(#canvas)""#;
    }
    for (number, layer) in (1..).zip(&drawing.layers) {
        let color = layer.color;
        let usual_width = layer.strokes.first().map_or(0.0, |stroke| stroke.width);
        write!(file, r#"<g id="pen{number}" inkscape:groupmode="layer" inkscape:label="{number} {color}""#)?;
        write!(file, r#" fill="none" stroke="{color}" stroke-width="{:.4}""#, usual_width * scale.x)?;
        writeln!(file, r#" stroke-linecap="{cap}" stroke-linejoin="round"{clip}>"#)?;
        for stroke in &layer.strokes {
            let own_width =
                (stroke.width != usual_width).then(|| format!(r#" stroke-width="{:.4}""#, stroke.width * scale.x));
            writeln!(file, r#"<path d="{}"{}/>"#, path_data(&stroke.path), own_width.unwrap_or_default())?;
            progress.check()?;
        }
        for rings in &layer.fills {
            let rings: Vec<_> = rings.iter().map(|ring| path_data(ring) + " Z").collect();
            writeln!(file, r#"<path d="{}" fill="{color}" stroke="none"/>"#, rings.join(" "))?;
            progress.check()?;
        }
        writeln!(file, "</g>")?;
    }
    Ok(writeln!(file, "</svg>")?)
}
