//! Gives sixteen particles' strokes their widths, their ends and their outlines.

use crate::{
    base::simd::{Floats, LANES, Portable, Select, Simd, SimdBase, SimdMask, splat},
    model::flow::{Bins, Field, Stroke, TrailsPlan, brush},
};

/// The state of the current lives of sixteen particles.
#[derive(Clone, Copy, Default)]
pub struct Lives {
    pub key: [u32; LANES],
    /// The number of steps since each particle was born.
    pub age: [u32; LANES],
    pub remaining: [u32; LANES],
}

/// The shapes that the brush gives to one step of sixteen particles.
#[derive(Default)]
struct StepShapes {
    /// The widths at the start and at the end of the step, as fractions of the widest.
    widths: [[f32; LANES]; 2],
    /// A mask of the particles that lay no ink.
    hidden: u64,
    /// A mask of the particles whose stroke lies entirely in the outline.
    outlining: u64,
}

/// Shapes the strokes whose bit is set in `shown`, and adds them and their outlines to `bins`.
#[inline(always)]
pub fn lay<S: Simd>(
    mut strokes: Stroke<Floats<S>>,
    mut shown: u64,
    lives: &Lives,
    (field, plan): (&Field, &TrailsPlan),
    bins: &mut Bins,
) {
    let simd = strokes.shade.simd;
    let mut thickness = [[1.0; LANES]; 2];
    if let Some(layer) = field.guides().thickness() {
        thickness[0] = layer.nodes.bilinear_wide(&layer.values, strokes.from).to_array();
        thickness[1] = layer.nodes.bilinear_wide(&layer.values, strokes.to).to_array();
    }
    let mut shades = strokes.shade.to_array();
    let shapes = step_shapes(plan, field.plan().speed, lives, &thickness, &mut shades);
    strokes.shade = Floats::load_array(simd, shades);
    strokes.widths = [Floats::load_array(simd, shapes.widths[0]), Floats::load_array(simd, shapes.widths[1])];
    shown &= !shapes.hidden & (strokes.widths[0] + strokes.widths[1]).simd_gt(0.0).to_bitmask();

    // The stroke itself, and then one along each of its sides.
    let sides = if plan.brush.outline > 0.0 { &[0.0, -1.0, 1.0][..] } else { &[0.0] };
    for &side in sides {
        let (strokes, outlining) =
            if side == 0.0 { (strokes, shapes.outlining) } else { (outline_side(strokes, side, plan), shown) };
        bins.add_lanes(strokes, shown, outlining);
    }
}

/// Computes the shape of each particle's step, and replaces its shade where the step lies in an end block.
fn step_shapes(
    plan: &TrailsPlan,
    speed: f64,
    lives: &Lives,
    thickness: &[[f32; LANES]; 2],
    shades: &mut [f32; LANES],
) -> StepShapes {
    let brush = &plan.brush;
    let mut shapes = StepShapes::default();
    for lane in 0..LANES {
        let key = lives.key[lane];
        let age = f64::from(lives.age[lane]);
        let steps = ((age + f64::from(lives.remaining[lane])) * brush::length_fraction(key, plan.shortest)).ceil();
        let length = steps * speed;
        let girth = brush.widths.girth(key);
        for end in 0..2 {
            let body = brush.widths.body(girth, thickness[end][lane].into());
            shapes.widths[end][lane] =
                (brush.width(body, (age + end as f64) * speed, length, 0.0) / brush.widths.widest) as f32;
        }
        shades[lane] = brush.block_shade(key, girth, (age + 0.5) * speed, length).unwrap_or(shades[lane]);
        shapes.hidden |= u64::from(age >= steps) << lane;
        shapes.outlining |= u64::from(age.min(steps - 1.0 - age).max(0.0) * speed < brush.outline) << lane;
    }
    shapes
}

/// Returns the strokes that draw one side of the outline: the left if `side` is -1, or the right if it is 1.
#[inline(always)]
fn outline_side<S: Simd>(mut strokes: Stroke<Floats<S>>, side: f32, plan: &TrailsPlan) -> Stroke<Floats<S>> {
    let Stroke { before, heading, .. } = strokes;
    let widest = plan.brush.widths.widest as f32;
    let has_before = before[0].simd_ne(0.0) | before[1].simd_ne(0.0);
    let entry = [has_before.select(before[0], heading[0]), has_before.select(before[1], heading[1])];
    let outline = splat(heading[0].simd, plan.brush.outline as f32 / widest);
    for (end, (position, [x, y])) in [(&mut strokes.from, entry), (&mut strokes.to, heading)].into_iter().enumerate() {
        let width = outline.min(strokes.widths[end] * 0.5);
        let offset = (strokes.widths[end] - width) * (side * widest / 2.0);
        *position = [y.fused(-offset, position[0]), x.fused(offset, position[1])];
        strokes.widths[end] = width;
    }
    strokes
}
