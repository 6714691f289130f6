//! The function of a whole stack, and those of its shapes and curves.

use super::{
    noises::{self, TableCursor},
    program::Program,
    scope::{Scope, literal, rounded},
};
use crate::{
    curve::Curve,
    error::{Error, Result, excerpt},
    scene::Scene,
    stack::{Blend, Blending, Canvas, Content, Figure, FormPlan, Input, LayerPlan, SourcePlan},
};

/// What the stack's function knows of a layer.
struct Written {
    scope: Scope,
    /// Its variables start with this.
    stem: String,
    /// That of its own values. A layer of all below has one only if it is pushed.
    function: Option<String>,
}

pub struct StackWriter<'a> {
    program: &'a mut Program,
    plan: &'a SourcePlan,
    /// By place.
    written: Vec<Option<Written>>,
}

fn refusal(cause: &str) -> Error {
    Error::invalid(format!("{cause} can't be written as code; export a height map in its place, and read that"))
}

/// Only these characters of a layer's name ever reach the code.
fn stem_of(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = words.join("_").to_lowercase();
    let is_reserved = |word: &&str| ["gl", "webgl"].contains(&word.to_lowercase().as_str());
    let is_fit = stem.starts_with(|c: char| c.is_ascii_alphabetic()) && !words.first().is_some_and(is_reserved);
    if is_fit { stem } else { format!("layer_{stem}").trim_end_matches('_').into() }
}

impl<'a> StackWriter<'a> {
    /// Adds `noisefield` to the program.
    pub fn write(program: &'a mut Program, scene: &Scene, plan: &'a SourcePlan, scope: &Scope) -> Result<()> {
        if plan.baked().next().is_some() {
            return Err(refusal("erosion"));
        }
        let noises: Vec<_> = plan.layers.iter().map(|layer| Some(layer.as_ref()?.noise()?.build())).collect();
        let mut shared = scope.clone();
        let mut tables = TableCursor::after_listing(noises.iter().flatten(), &mut shared);
        let mut writer = Self { program, plan, written: plan.layers.iter().map(|_| None).collect() };
        for (place, layer) in plan.in_use() {
            let name = scene.name_of(place);
            let stem = writer.free_stem(if place == 0 { "base".into() } else { stem_of(&name) });
            let mut scope = shared.clone();
            scope.prefix = if place == 0 { String::new() } else { format!("{stem}_") };
            scope.place = place;
            describe_layer(layer, &mut scope);
            let refused = |what: &str| Err(refusal(&format!("the layer \"{}\" {what}, and", excerpt(&name))));
            let function = match (&layer.content, &noises[place]) {
                (Content::Noise(plan), Some(noise)) if noises::has_small_periods(plan, noise) => {
                    Some(noises::write(writer.program, plan, noise, &mut tables, &mut scope))
                }
                (Content::Form(FormPlan { figure: Figure::Image(_), .. }), _) => return refused("is an image"),
                (Content::Form(FormPlan { figure: Figure::Outline(_), .. }), _) => {
                    return refused("is a text or a drawing");
                }
                (Content::Form(form), _) => {
                    describe_form(form, &plan.canvas.expect("a form lies on the canvas"), &mut scope);
                    Some(writer.program.take("$figure", &scope))
                }
                (&Content::Sum(below), _) => layer.push.map(|_| {
                    let beneath = writer.function(&format!("{stem}_beneath"), "The layers so far.", below, None);
                    writer.program.take("$pushed", scope.text("beneath", beneath))
                }),
                _ => return refused("has over a billion cells to a tile or a loop"),
            };
            writer.written[place] = Some(Written { scope, stem, function });
        }
        let first_line = writer.program.language.broadcasting();
        let comment = if first_line.is_some() {
            "The value at a point, or at arrays of points."
        } else {
            "The value at a point."
        };
        writer.function("noisefield", comment, plan.output.place(), first_line);
        Ok(())
    }

    fn free_stem(&self, wanted: String) -> String {
        let is_free = |stem: &String| self.written.iter().flatten().all(|layer| layer.stem != *stem);
        let numbered = (2..=self.written.len() + 1).map(|number| format!("{wanted}_{number}"));
        [wanted.clone()].into_iter().chain(numbered).find(is_free).unwrap_or(wanted)
    }

    /// The stack, up to and with the layer at `top`.
    fn function(&mut self, name: &str, comment: &str, top: usize, first_line: Option<&str>) -> String {
        let mut places = self.plan.order([Input::Sum(top)]);
        places.sort_unstable();
        let mut body: Vec<String> = first_line.into_iter().map(Into::into).collect();
        let mut declared = Vec::new();
        for &place in &places {
            let scope = self.layer(place).scope.clone();
            let lines = if places == [0] {
                vec![format!("return {};", self.own_value(0))]
            } else {
                self.lines_of(place, &mut declared)
            };
            body.extend(lines.iter().map(|line| self.program.resolved(line, &scope)));
        }
        body.extend(declared.contains(&"height").then(|| "return height;".into()));
        self.program.add_function(name, comment, body)
    }

    fn layer(&self, place: usize) -> &Written {
        self.written[place].as_ref().expect("a layer reads only lower ones")
    }

    fn own_value(&self, place: usize) -> String {
        self.layer(place).function.as_ref().map_or("height".into(), |function| format!("{function}(x, y, z)"))
    }

    /// A layer's value, and its gate if it has a mask.
    fn variables(&self, input: Input) -> (String, Option<String>) {
        let Input::Layer(place) = input else { return ("height".into(), None) };
        let stem = &self.layer(place).stem;
        (format!("{stem}_value"), self.plan.layer(place).mask.map(|_| format!("{stem}_gate")))
    }

    fn lines_of(&self, place: usize, declared: &mut Vec<&str>) -> Vec<String> {
        let mut assignment = |variable: &'static str, value: String| {
            let kind = if declared.contains(&variable) { "" } else { "float " };
            declared.push(variable);
            format!("{kind}{variable} = {value};")
        };
        let layer = self.plan.layer(place);
        let (value, gate) = self.variables(Input::Layer(place));
        let mut lines = Vec::new();
        if let Some(push) = layer.push {
            let (pusher, gate) = self.variables(push.input);
            lines.push(assignment("push", gate.map_or(pusher.clone(), |gate| format!("{gate} * {pusher}"))));
        }
        let own = self.own_value(place);
        let curved = if layer.curve.points().is_empty() { own } else { format!("$curved({own})") };
        lines.push(format!("float {value} = {}{curved};", if layer.invert { "-" } else { "" }));
        if let Some((mask, gate)) = layer.mask.zip(gate.as_ref()) {
            let (masker, its_gate) = self.variables(mask.input);
            let named = its_gate.map_or(masker.clone(), |its_gate| format!("mixed(-1.0, {masker}, {its_gate})"));
            lines.push(format!("float {gate} = ease(({named} - $MASK_OFF) / ($MASK_ON - $MASK_OFF));"));
        }
        if let Some(blending) = layer.blending {
            lines.push(assignment("height", blended(blending, &value, gate)));
        }
        lines
    }
}

fn blended(Blending { blend, onto, .. }: Blending, value: &str, gate: Option<String>) -> String {
    let weight = gate.map_or("$AMOUNT".into(), |gate| format!("$AMOUNT * {gate}"));
    let target = match blend {
        _ if onto.is_none() => return value.into(),
        Blend::Add => return format!("height + {weight} * {value}"),
        Blend::Multiply => format!("(height + 1.0) * ({value} + 1.0) / 2.0 - 1.0"),
        Blend::Min => format!("min(height, {value})"),
        Blend::Max => format!("max(height, {value})"),
        Blend::Mix | Blend::Paint | Blend::None => value.into(),
    };
    format!("mixed(height, {target}, {weight})")
}

fn describe_layer(layer: &LayerPlan, scope: &mut Scope) {
    scope.number("amount", layer.blending.map_or(1.0, |blending| blending.amount));
    if let Some(push) = layer.push {
        scope.flag("pushed", true).number("push_x", push.by.x).number("push_y", push.by.y);
    }
    if let Some(mask) = layer.mask {
        scope.number("mask_off", mask.range[0]).number("mask_on", mask.range[1]);
    }
    // One point is a level line.
    let curve = match *layer.curve.points() {
        [[input, output]] => &Curve::through(vec![[input, output], [input + 1.0, output]]).unwrap_or_default(),
        _ => &layer.curve,
    };
    let points = curve.points().iter().enumerate();
    scope.list(
        "curve",
        points
            .flat_map(|(number, &[input, output])| [literal(input), literal(output), rounded(curve.slope(number), 10)]),
    );
    scope.text("pieces", curve.points().len().saturating_sub(1));
}

fn describe_form(form: &FormPlan, canvas: &Canvas, scope: &mut Scope) {
    let middle = form.at * canvas.extent();
    scope
        .text("x", rounded(middle.x, 10))
        .text("y", rounded(middle.y, 10))
        .number("width", form.size.x)
        .number("height", form.size.y)
        .number("angle", form.angle)
        .number("soft", form.soft)
        .flag("turned", form.angle != 0.0)
        .flag("wraps", canvas.periods().x > 0.0)
        .flag("ramp", form.figure == Figure::Ramp)
        .text("depth", if form.figure == Figure::Box { "depth_in_box" } else { "depth_in_ellipse" });
}
