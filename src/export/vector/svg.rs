//! SVG in millimeters, with one Inkscape layer for each pen.

use std::io::Write;

use glam::DVec2;

use super::Drawing;
use crate::{error::Result, progress::Progress};

pub fn write(drawing: &Drawing, progress: &Progress, file: &mut impl Write) -> Result<()> {
    let [width, height] = drawing.millimeters;
    let scale = drawing.millimeters_per_unit;
    let data = |path: &[DVec2]| {
        let points: Vec<_> =
            path.iter().map(|point| point * scale).map(|it| format!("{:.3},{:.3}", it.x, it.y)).collect();
        format!("M{} L{}", points[0], points[1..].join(" "))
    };
    // A plotter would draw a rectangle.
    let paper = drawing.paper.map(|paper| format!(r#" style="background-color:{paper}""#)).unwrap_or_default();
    let cap = if drawing.pen_width.is_some() { "round" } else { "butt" };

    writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}"{paper}>"#
    )?;
    for (number, layer) in (1..).zip(&drawing.layers) {
        let color = layer.color;
        let usual_width = layer.strokes.first().map_or(0.0, |stroke| stroke.width);
        writeln!(
            file,
            r#"<g id="pen{number}" inkscape:groupmode="layer" inkscape:label="{number} {color}" fill="none" stroke="{color}" stroke-width="{:.4}" stroke-linecap="{cap}" stroke-linejoin="round">"#,
            usual_width * scale.x
        )?;
        for stroke in &layer.strokes {
            let own_width =
                (stroke.width != usual_width).then(|| format!(r#" stroke-width="{:.4}""#, stroke.width * scale.x));
            writeln!(file, r#"<path d="{}"{}/>"#, data(&stroke.path), own_width.unwrap_or_default())?;
            progress.check()?;
        }
        for rings in &layer.fills {
            let rings: Vec<_> = rings.iter().map(|ring| data(ring) + " Z").collect();
            writeln!(file, r#"<path d="{}" fill="{color}" stroke="none"/>"#, rings.join(" "))?;
            progress.check()?;
        }
        writeln!(file, "</g>")?;
    }
    Ok(writeln!(file, "</svg>")?)
}
