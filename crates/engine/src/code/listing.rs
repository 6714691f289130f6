//! Assembles the complete code for a scene: a heading with three values to check it by, and then its definitions.

use glam::{DVec3, dvec2};
use serde::{Deserialize, Serialize};

use super::{
    Dialect, Drawn, Language,
    layers::StackWriter,
    naming::Naming,
    p5, picture,
    program::{Definition, Program, Section},
    rust,
    scope::{Scope, rounded},
    translate::translate,
    uniforms::{self, Uniform},
    wgsl_lists,
};
use crate::{
    base::error::{Error, Result},
    model::{source::Source, stack::Canvas, view::Moment},
    plan,
    scene::{Named, Scene},
};

/// The user's choices for generated code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CodeOptions {
    pub language: Language,
    /// Whether to add the palette, and a few lines that draw the picture.
    pub draws: bool,
    /// The start of every global name, or an empty text.
    pub prefix: String,
    /// The keys that are uniforms or arguments and not constants, with commas between them.
    pub uniforms: String,
}

impl CodeOptions {
    pub fn new(language: Language, draws: bool) -> Self {
        Self { language, draws, prefix: String::new(), uniforms: String::new() }
    }
}

/// Returns the source code of a function `noisefield(x, y, z)` that gives the scene's values at its playhead.
///
/// # Errors
/// Fails if the scene is not valid, or if its heights depend on something that code can't express: erosion, an image,
/// a text, a drawing, or a period of over a billion cells. Rust can express them all. Also fails if the
/// prefix is no name, or if a key can't be a uniform.
pub fn listing(scene: &Scene, options: &CodeOptions) -> Result<String> {
    let CodeOptions { language, draws, .. } = *options;
    scene.check()?;
    let Some(dialect) = language.dialect() else {
        if !options.prefix.trim().is_empty() || !options.uniforms.trim().is_empty() {
            return Err(Error::invalid(if language == Language::P5 {
                "a sketch for p5 has its sliders as constants, so it takes no prefix or uniforms"
            } else {
                "Rust has modules and the builder's arguments, so it takes no prefix or uniforms"
            }));
        }
        return Ok(if language == Language::P5 {
            p5::listing(&Drawn::of(scene, options))
        } else {
            rust::listing(scene, draws)
        });
    };
    let drawn = draws.then(|| Drawn::of(scene, options));
    let scene = &*scene.posed(scene.shown_step());
    let moment = scene.timeline().at(scene.shown_step());
    let canvas = plan::source::canvas(scene);
    let scope = scope_of(scene, &canvas);
    let plan = plan::source::of(scene, Named::Height, false);
    let mut program = Program::new(dialect);
    program.naming = Naming::new(dialect, &options.prefix)?;
    program.uniforms = Uniform::parse_list(scene, &plan, &options.uniforms)?;
    StackWriter::write(&mut program, scene, &plan, &scope)?;
    program.check_uniforms_are_used()?;
    let source = plan.build();
    let drawing = drawn.map(|drawn| picture::write(&mut program, &drawn, &source, &scope));

    let main = program.main_name();
    let takes_seconds = program.takes_seconds();
    let heading = heading(language, &main, &canvas, &*source.after(moment.seconds), moment, takes_seconds);
    let mut paragraphs = vec![translate(dialect, &heading, &[])];
    paragraphs.extend(dialect.preamble().map(|preamble| vec![preamble.into()]));
    let definitions = program.definitions();
    let uniforms: Vec<_> = definitions.iter().filter_map(|definition| definition.as_uniform()).collect();
    let mut defaults = vec![("z", rounded(moment.z, 12)), ("seconds", rounded(moment.seconds, 12))];
    defaults.extend(uniforms.iter().map(|uniform| (uniform.name, uniform.value.trim_end_matches('u').into())));
    if dialect.is_shader() && !uniforms.is_empty() {
        paragraphs.push(uniforms::declarations(dialect, &uniforms, &program.naming));
    }
    let is_written = |definition: &&Definition| !dialect.is_shader() || definition.as_uniform().is_none();
    let written: Vec<_> = definitions.iter().copied().filter(is_written).collect();
    // The constants of one layer share a paragraph. Each list and each function has its own.
    for group in written.chunk_by(|a, b| a.section == b.section && a.section < Section::Lists) {
        let lines = group.iter().flat_map(|definition| {
            let defaults: &[_] = if definition.name == main { &defaults } else { &[] };
            translate(dialect, &definition.lines().collect::<Vec<_>>(), defaults)
        });
        paragraphs.push(lines.collect());
    }
    paragraphs.extend(drawing);
    let code = paragraphs.iter().map(|lines| lines.join("\n") + "\n").collect::<Vec<_>>().join("\n");
    Ok(if dialect == Dialect::Wgsl { wgsl_lists::finished(&code) } else { code })
}

/// Returns the scope with the keys that all layers share.
fn scope_of(scene: &Scene, canvas: &Canvas) -> Scope {
    let mut scope = Scope::default();
    scope
        .flag("sphere", matches!(canvas, Canvas::Sphere { .. }))
        .text("scene_seed", format!("{}u", scene.noise.seed))
        .number("radius", scene.planet.stretch)
        .number("center_x", scene.view.center[0])
        .number("center_y", scene.view.center[1])
        .number("span", scene.view.span)
        .number("rate", scene.view.rate)
        .number("canvas_height", canvas.extent().y);
    scope
}

/// Returns the comment at the top of the code: its terms of use, and the right values at three points.
fn heading(
    language: Language,
    main: &str,
    canvas: &Canvas,
    source: &dyn Source,
    moment: Moment,
    takes_seconds: bool,
) -> Vec<String> {
    let mut lines = terms_of_use(language, canvas);
    lines.push("// To check a port:".into());
    let seconds = if takes_seconds { format!(", {}", rounded(moment.seconds, 12)) } else { String::new() };
    for point in check_points(canvas, moment.z) {
        let [x, y, z] = point.map(|coordinate| rounded(coordinate, 7));
        lines.push(format!("//   {main}({x}, {y}, {z}{seconds}) = {:.6}", source.sample(point)));
    }
    lines
}

/// Returns the first lines of every listing.
pub(super) fn terms_of_use(language: Language, canvas: &Canvas) -> Vec<String> {
    let mut lines = vec![format!(
        "// Made with noisefield, in {}. It is free to use for anything, with no need for credit.",
        language.label()
    )];
    if let Canvas::Sphere { radius } = canvas {
        lines.push(format!(
            "// The planet's surface is the sphere of radius {radius} about the origin, and z points north."
        ));
    }
    lines
}

/// Returns three points of the picture, rounded so that they are short to write.
pub(super) fn check_points(canvas: &Canvas, z: f64) -> [[f64; 3]; 3] {
    [dvec2(0.17, 0.29), dvec2(0.53, 0.47), dvec2(0.81, 0.73)].map(|uv| {
        let (point, rounding_scale): (DVec3, f64) = match *canvas {
            Canvas::Plane { viewport, .. } => (viewport.plane_from_uv(uv).extend(z), 1e4),
            Canvas::Sphere { radius } => (Canvas::point_on_map(uv) * radius, 1e7),
        };
        ((point * rounding_scale).round() / rounding_scale).into()
    })
}
