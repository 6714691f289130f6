//! Writes the function of an entire stack, and the functions of its shapes and curves.

use super::{
    naming::is_reserved_by_glsl,
    noises::{self, TableCursor},
    program::{MAIN, Program},
    scope::{Scope, literal, rounded},
};
use crate::{
    base::error::{Error, Result, excerpt},
    model::stack::{
        Blending, Canvas, Content, Figure, FormPlan, GulliesPlan, Input, LayerId, LayerPlan, Operand, SourcePlan,
    },
    scene::Scene,
    values::curve::Curve,
};

/// The names and values by which the stack's function refers to a layer that has been written.
struct WrittenLayer {
    scope: Scope,
    /// The start of the names of the layer's variables.
    stem: String,
    /// The name of the function that gives the layer's raw values. A layer of the kind `below` has one only if it is
    /// pushed.
    function: Option<String>,
}

/// A writer that adds a stack's layers to a program, from the bottom up.
pub struct StackWriter<'a> {
    program: &'a mut Program,
    plan: &'a SourcePlan,
    /// The layers that have been written so far, each in the slot of its id.
    written: Vec<Option<WrittenLayer>>,
}

/// Returns the error for a part of a scene that code can't express. `cause` starts the sentence.
fn refusal(cause: &str) -> Error {
    Error::invalid(format!("{cause} can't be written as code; export a height map in its place, and read that"))
}

/// Turns a layer's name into the start of an identifier. Only its ASCII letters and digits ever reach the code.
fn stem_of(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = words.join("_").to_lowercase();
    let is_valid = stem.starts_with(|c: char| c.is_ascii_alphabetic())
        && !words.first().is_some_and(|word| is_reserved_by_glsl(word));
    if is_valid { stem } else { format!("layer_{stem}").trim_end_matches('_').into() }
}

impl<'a> StackWriter<'a> {
    /// Adds the function `noisefield` to the program, with all that it uses. Refuses a stack that code can't express.
    pub fn write(program: &'a mut Program, scene: &Scene, plan: &'a SourcePlan, scope: &Scope) -> Result<()> {
        if plan.baked().next().is_some() {
            return Err(refusal("erosion"));
        }
        let noises: Vec<_> = plan.layers.iter().map(|layer| Some(layer.as_ref()?.noise()?.build())).collect();
        let mut shared = scope.clone();
        let mut tables = TableCursor::list_tables(noises.iter().flatten(), &mut shared);
        let mut writer = Self { program, plan, written: plan.layers.iter().map(|_| None).collect() };
        for (layer_id, layer) in plan.in_use() {
            let name = scene.name_of(layer_id);
            let stem = writer.free_stem(if layer_id == LayerId::NOISE { "base".into() } else { stem_of(&name) });
            let mut scope = shared.clone();
            scope.prefix = if layer_id == LayerId::NOISE { String::new() } else { format!("{stem}_") };
            scope.layer_id = layer_id;
            describe_layer(layer, &mut scope);
            describe_seed(scene, layer_id, &mut scope);
            let refused = |what: &str| Err(refusal(&format!("the layer \"{}\" {what}, and", excerpt(&name))));
            let function = match (&layer.content, &noises[layer_id.slot()]) {
                (Content::Noise(plan), Some(noise)) if noises::has_small_periods(plan, noise) => {
                    Some(noises::write(writer.program, plan, noise, &mut tables, &mut scope))
                }
                (Content::Form(FormPlan { figure: Figure::Image(_), .. }), _) => return refused("is an image"),
                (Content::Form(FormPlan { figure: Figure::Outline(_), .. }), _) => {
                    return refused("is a text or a drawing");
                }
                (Content::Form(form), _) => {
                    describe_form(form, &plan.canvas.expect("a form lies on the canvas"), &mut scope);
                    Some(writer.program.require("$figure", &scope))
                }
                (&Content::Sum(below), _) if layer.push.is_some() => {
                    let beneath = writer.function(&format!("{stem}_beneath"), "The layers so far.", below, None);
                    Some(writer.program.require("$pushed", scope.text("beneath", beneath)))
                }
                (Content::Gullies(gullies), _) => {
                    let beneath =
                        writer.function(&format!("{stem}_beneath"), "The layers so far.", gullies.below, None);
                    describe_gullies(gullies, &mut scope);
                    Some(writer.program.require("$gullies", scope.text("beneath", beneath)))
                }
                (Content::Sum(_), _) => None,
                _ => return refused("has over a billion cells to a tile or a loop"),
            };
            writer.written[layer_id.slot()] = Some(WrittenLayer { scope, stem, function });
        }
        let first_line = writer.program.dialect.broadcast_line();
        let comment = if first_line.is_some() {
            "The value at a point, or at arrays of points."
        } else {
            "The value at a point."
        };
        writer.function(MAIN, comment, plan.output.layer_id(), first_line);
        Ok(())
    }

    /// Returns `preferred`, with a number after it if another layer has that stem already.
    fn free_stem(&self, preferred: String) -> String {
        let is_free = |stem: &String| self.written.iter().flatten().all(|layer| layer.stem != *stem);
        let numbered = (2..=self.written.len() + 1).map(|number| format!("{preferred}_{number}"));
        [preferred.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(preferred)
    }

    /// Adds a function for the stack up to and including the layer `top`, and returns its name.
    fn function(&mut self, name: &str, comment: &str, top: LayerId, first_line: Option<&str>) -> String {
        let mut layer_ids = self.plan.order([Input::Sum(top)]);
        layer_ids.sort_unstable();
        let mut body: Vec<String> = first_line.into_iter().map(Into::into).collect();
        let mut declared = Vec::new();
        for &layer_id in &layer_ids {
            let scope = self.layer(layer_id).scope.clone();
            let lines = if *layer_ids == [LayerId::NOISE] {
                vec![format!("return {};", self.raw_value(LayerId::NOISE))]
            } else {
                self.lines_of(layer_id, &mut declared)
            };
            body.extend(lines.iter().map(|line| self.program.resolve(line, &scope)));
        }
        if declared.contains(&"height") {
            body.push("return height;".into());
        }
        self.program.add_function(name, comment, body)
    }

    fn layer(&self, layer_id: LayerId) -> &WrittenLayer {
        self.written[layer_id.slot()].as_ref().expect("a layer reads only lower ones")
    }

    /// Returns the expression for a layer's value before its curve.
    fn raw_value(&self, layer_id: LayerId) -> String {
        self.layer(layer_id).function.as_ref().map_or("height".into(), |function| format!("{function}(x, y, z)"))
    }

    /// Returns the names of the variables that hold an input's value and, if it has a mask, its gate.
    fn variables(&self, input: Input) -> (String, Option<String>) {
        let Input::Layer(layer_id) = input else { return ("height".into(), None) };
        let stem = &self.layer(layer_id).stem;
        (format!("{stem}_value"), self.plan.layer(layer_id).mask.map(|_| format!("{stem}_gate")))
    }

    /// Returns the statements that compute and blend one layer. `declared` lists the variables that all layers share
    /// and that are declared so far.
    fn lines_of(&self, layer_id: LayerId, declared: &mut Vec<&str>) -> Vec<String> {
        let mut assignment = |variable: &'static str, value: String| {
            let type_name = if declared.contains(&variable) { "" } else { "float " };
            declared.push(variable);
            format!("{type_name}{variable} = {value};")
        };
        let layer = self.plan.layer(layer_id);
        let (value, gate) = self.variables(Input::Layer(layer_id));
        let mut lines = Vec::new();
        if let Some(push) = layer.push {
            let (pusher, gate) = self.variables(push.input);
            lines.push(assignment("push", gate.map_or(pusher.clone(), |gate| format!("{gate} * {pusher}"))));
        }
        let raw = self.raw_value(layer_id);
        let curved = if layer.curve.points().is_empty() { raw } else { format!("$curved({raw})") };
        lines.push(format!("float {value} = {}{curved};", if layer.invert { "-" } else { "" }));
        if let Some((mask, gate)) = layer.mask.zip(gate.as_ref()) {
            let (source_value, source_gate) = self.variables(mask.input);
            let mask_value = source_gate
                .map_or(source_value.clone(), |source_gate| format!("mixed(-1.0, {source_value}, {source_gate})"));
            lines.push(format!("float {gate} = ease(({mask_value} - $MASK_OFF) / ($MASK_ON - $MASK_OFF));"));
        }
        if let Some(blending) = layer.blending {
            lines.push(assignment("height", blended(blending, &value, gate)));
        }
        lines
    }
}

/// Returns the expression for the stack's height after a layer's `value` is blended into it.
fn blended(Blending { blend, onto, .. }: Blending, value: &str, gate: Option<String>) -> String {
    if onto.is_none() {
        return value.into();
    }
    let weight = gate.map_or("$AMOUNT".into(), |gate| format!("$AMOUNT * {gate}"));
    let height = Expression("height".into());
    let Expression(sum) = blend.apply(&height, Expression(value.into()), &Expression(weight)).unwrap_or(height);
    format!("bounded({sum})")
}

/// The text of an expression in the library's language.
struct Expression(String);

impl Operand for Expression {
    fn plus_one(&self) -> Self {
        Self(format!("({} + 1.0)", self.0))
    }

    fn halved_minus_one(&self) -> Self {
        Self(format!("{} / 2.0 - 1.0", self.0))
    }

    fn times(&self, factor: &Self) -> Self {
        Self(format!("{} * {}", self.0, factor.0))
    }

    fn lower(&self, other: &Self) -> Self {
        Self(format!("min({}, {})", self.0, other.0))
    }

    fn higher(&self, other: &Self) -> Self {
        Self(format!("max({}, {})", self.0, other.0))
    }

    fn plus_weighted(&self, term: &Self, weight: &Self) -> Self {
        Self(format!("{} + {} * {}", self.0, weight.0, term.0))
    }

    fn toward(&self, target: &Self, fraction: &Self) -> Self {
        Self(format!("mixed({}, {}, {})", self.0, target.0, fraction.0))
    }
}

/// Sets the keys for a noise's seed, which in a layer is added to the scene's.
fn describe_seed(scene: &Scene, layer_id: LayerId, scope: &mut Scope) {
    scope
        .text("seed", if layer_id == LayerId::NOISE { "SEED" } else { "added(SEED, $SEED)" })
        .text("own_seed", format!("{}u", scene.noise_of(layer_id).seed));
}

/// Sets the keys for a layer's amount, push, mask and curve.
fn describe_layer(layer: &LayerPlan, scope: &mut Scope) {
    scope.number("amount", layer.blending.map_or(1.0, |blending| blending.amount));
    if let Some(push) = layer.push {
        scope.flag("pushed", true).number("push_x", push.by.x).number("push_y", push.by.y);
    }
    if let Some(mask) = layer.mask {
        scope.number("mask_off", mask.range[0]).number("mask_on", mask.range[1]);
    }
    // A curve with one point is a level line. The template needs two points, so a second one is added.
    let curve = match *layer.curve.points() {
        [[input, output]] => &Curve::through(vec![[input, output], [input + 1.0, output]]).unwrap_or_default(),
        _ => &layer.curve,
    };
    let points = curve.points().iter().enumerate();
    scope.list(
        "curve",
        points.flat_map(|(index, &[input, output])| [literal(input), literal(output), rounded(curve.slope(index), 10)]),
    );
    scope.text("pieces", curve.points().len().saturating_sub(1));
}

/// Sets the keys for a layer of gullies.
fn describe_gullies(gullies: &GulliesPlan, scope: &mut Scope) {
    let (settings, probes) = (&gullies.settings, gullies.probes());
    let (tile, cells) = (gullies.tile.unwrap_or_default(), gullies.tile_cells());
    let axes = probes.len() - 1;
    scope
        .number("size", settings.size)
        .number("gully_depth", settings.depth)
        .text("branchings", settings.octaves)
        .number("detail", settings.detail)
        .number("ridges", settings.ridges)
        .number("creases", settings.creases)
        .list("probes", probes.iter().flat_map(|probe| probe.to_array().map(literal)))
        .text("probe_count", probes.len())
        .number("probe_share", axes as f64 / probes.len() as f64)
        .text("corner_count", 1 << axes)
        .flag("tiles", gullies.tile.is_some())
        .text("tile_columns", cells.x)
        .text("tile_rows", cells.y)
        .number("tile_width", tile.x)
        .number("tile_height", tile.y)
        .flag("drifts", gullies.drift != glam::DVec2::ZERO)
        .text("drift_x", rounded(gullies.drift.x, 12))
        .text("drift_y", rounded(gullies.drift.y, 12));
}

/// Sets the keys for a shape's position, size and kind.
fn describe_form(form: &FormPlan, canvas: &Canvas, scope: &mut Scope) {
    let center = form.at * canvas.extent();
    scope
        .text("x", rounded(center.x, 10))
        .text("y", rounded(center.y, 10))
        .number("width", form.size.x)
        .number("height", form.size.y)
        .number("angle", form.angle)
        .number("soft", form.soft)
        .flag("turned", form.angle != 0.0)
        .flag("wraps", canvas.periods().x > 0.0)
        .flag("ramp", form.figure == Figure::Ramp)
        .text("depth", if form.figure == Figure::Box { "depth_in_box" } else { "depth_in_ellipse" });
}
