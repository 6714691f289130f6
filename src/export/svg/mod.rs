//! SVG for pen plotters: millimeters, strokes only, and one Inkscape layer for each pen.

mod route;

use std::io::Write;

use glam::dvec2;

use super::{paper, run::Run};
use crate::{
    color::Rgb,
    error::{Error, Result},
    flow::{Field, Marks, lines::Tracer},
    geometry::simplified,
    plan::Plan,
    scene::Scene,
};
use route::Path;

/// How far a simplified path may stray, in canvas units: a hundredth of a millimeter on A4.
const TOLERANCE: f64 = 0.05;

pub(super) fn write(run: &Run, scene: &Scene, file: &mut impl Write) -> Result<()> {
    let Plan { source, flow: Some(flow), .. } = Plan::of(scene) else { unreachable!("the format was checked") };
    let Marks::Lines(plan) = flow.marks else { unreachable!("the format was checked") };
    let mut tracer = Tracer::new(Field::new(source.build(), flow.field, flow.step), plan);
    tracer.advance(&mut || run.progress.is_cancelled());
    run.progress.check()?;
    if tracer.lines().is_empty() {
        return Err(Error::invalid("no line fits on this canvas; lower flow.margin or flow.spacing"));
    }
    run.progress.report(0.7);

    let mut layers: Vec<(Rgb, Vec<Path>)> = Vec::new();
    for line in tracer.lines() {
        let color = flow.ink.palette.color_at(flow.ink.position(line.shade));
        let path = simplified(&line.points, TOLERANCE);
        match layers.iter_mut().find(|(pen, _)| *pen == color) {
            Some((_, paths)) => paths.push(path),
            None => layers.push((color, vec![path])),
        }
    }
    // Light pens go first, so that they don't pick up dark ink.
    layers.sort_by_key(|(color, _)| std::cmp::Reverse(color.0.map(u32::from).iter().sum::<u32>()));

    let [width, height] = paper::millimeters_of(scene).map(|side| (side * 1000.0).round() / 1000.0);
    let scale = dvec2(width, height) / flow.field.viewport.canvas_extent();
    writeln!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(
        file,
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="{width}mm" height="{height}mm" viewBox="0 0 {width} {height}">"#
    )?;
    for (number, (color, paths)) in (1..).zip(layers) {
        writeln!(
            file,
            r#"<g id="pen{number}" inkscape:groupmode="layer" inkscape:label="{number} {color}" fill="none" stroke="{color}" stroke-width="{:.4}" stroke-linecap="butt" stroke-linejoin="round">"#,
            flow.ink.width * scale.x
        )?;
        for path in route::ordered(paths) {
            let points: Vec<String> =
                path.iter().map(|&point| point * scale).map(|point| format!("{:.3},{:.3}", point.x, point.y)).collect();
            writeln!(file, r#"<path d="M{} L{}"/>"#, points[0], points[1..].join(" "))?;
        }
        writeln!(file, "</g>")?;
        run.progress.check()?;
    }
    Ok(writeln!(file, "</svg>")?)
}
