//! Writes the functions and constants of one noise.

use glam::DVec2;

use super::{
    program::Program,
    scope::{Scope, literal, rounded},
};
use crate::model::{
    noise::{
        Algorithm, Distribution, Domain, Fractal, Hashing, Noise, Scale, Seeding, Shape, Traits, WorleyOutput,
        plain::SECOND_REACH,
    },
    stack::NoisePlan,
};

/// Returns a noise, followed by the noises that warp it.
fn with_warps(noise: &Noise) -> impl Iterator<Item = &Noise> {
    [noise].into_iter().chain(noise.warp_noises())
}

/// Returns whether a noise hashes with a permutation table.
fn reads_table(noise: &Noise) -> bool {
    let has_table = match noise.settings().basis.traits().seeding {
        Seeding::Shuffle | Seeding::None | Seeding::Slide { .. } => true,
        Seeding::Angles | Seeding::Salt => false,
    };
    has_table && !noise.settings().is_endless()
}

/// Returns whether the code of a noise, or of its warp, has a table that was made from the seed.
pub fn has_seeded_table(noise: &Noise) -> bool {
    with_warps(noise).map(Noise::settings).any(|settings| {
        matches!(settings.basis.traits().seeding, Seeding::Shuffle | Seeding::Angles) && !settings.is_endless()
    })
}

/// The indices of the next noise's permutation table and of its table of angles. The code has one list of each kind,
/// in which the tables of all the noises follow one another.
#[derive(Default)]
pub struct TableCursor {
    shuffles: usize,
    angles: usize,
}

impl TableCursor {
    /// Puts the tables of all the `noises` in the scene's scope, and returns a cursor at the first table. The noises
    /// must then be written in the same order.
    pub fn list_tables<'a>(noises: impl Iterator<Item = &'a Noise>, scope: &mut Scope) -> Self {
        let noises: Vec<_> = noises.flat_map(with_warps).collect();
        let shuffled: Vec<_> = noises.iter().filter(|noise| reads_table(noise)).collect();
        scope.list("table_list", shuffled.iter().flat_map(|noise| noise.table().map(|entry| entry.to_string())));
        scope.list("angles", noises.iter().flat_map(|noise| noise.angles()).map(|&angle| rounded(angle, 10)));
        scope.flag("tables", shuffled.len() > 1);
        let has_tables = noises.iter().any(|noise| has_seeded_table(noise));
        scope.text_if("seed_remark", has_tables, " // the tables below were made from it too");
        match shuffled.first().map(|noise| noise.settings()) {
            Some(settings) if settings.basis.traits().seeding == Seeding::Shuffle => {
                scope.text("shuffled_by", format!(" by the seed {}", settings.seed))
            }
            _ => scope.text("shuffled_by", " by Ken Perlin"),
        };
        Self::default()
    }

    /// Returns the index of a noise's table, and moves past it.
    fn next(&mut self, noise: &Noise) -> usize {
        let index = if noise.angles().is_empty() { self.shuffles } else { self.angles };
        self.shuffles += usize::from(reads_table(noise));
        self.angles += usize::from(!noise.angles().is_empty());
        index
    }
}

/// Adds a noise to the program, and returns the name of the function that samples it.
pub fn write(
    program: &mut Program,
    plan: &NoisePlan,
    noise: &Noise,
    tables: &mut TableCursor,
    scope: &mut Scope,
) -> String {
    let table_indices: Vec<_> = with_warps(noise).map(|noise| tables.next(noise)).collect();
    let has_whole_octaves =
        plan.settings.octaves.fract() == 0.0 && program.uniform_for("$OCTAVES", scope.layer_id).is_none();
    describe_sliders(plan, has_whole_octaves, scope);
    describe_periods(plan, noise, scope);
    scope.number("half", if program.dialect.is_shader() { half_for_shaders(plan) } else { 0.5 });
    let seed = scope.expand("%seed").concat();
    if let Some(warp) = noise.warp_noises().first() {
        let mut warp_scope = scope.clone();
        describe_octaves(program, warp, &mut warp_scope);
        warp_scope
            .text("table", if table_indices[1] == 0 { "axis".into() } else { format!("{} + axis", table_indices[1]) })
            .text("salt_seed", format!("stir(stir(0u, {seed}), uint(axis))"))
            .text("count", "$WARP_OCTAVES")
            .text("finer", "2.0")
            .text("weaker", "0.5")
            .text("cycle_row", format!("({} + {} * axis + octave)", noise.octaves().len(), warp.octaves().len()));
        scope.text("warp_name", program.require("$warp", &warp_scope));
    }
    describe_octaves(program, noise, scope);
    scope
        .text("table", table_indices[0])
        .text("salt_seed", seed)
        .flag("fades", !has_whole_octaves)
        .text("count", if has_whole_octaves { "$OCTAVES" } else { "ceiling($OCTAVES)" })
        .text("finer", "$LACUNARITY")
        .text("weaker", "$PERSISTENCE")
        .text("cycle_row", "octave");
    describe_placement(plan, noise, scope);
    describe_shaping(noise, scope);
    let steps = ["shaped", "pushed", "spins", "drifts", "scaled", "offset", "warped"];
    let is_bare = !steps.into_iter().any(|step| scope.has(step));
    program.require(if is_bare { "$octaves" } else { "$shaped_noise" }, scope)
}

/// Sets the keys for the settings that become constants which the user can edit.
fn describe_sliders(plan: &NoisePlan, has_whole_octaves: bool, scope: &mut Scope) {
    let settings = &plan.settings;
    scope
        .text("octaves", if has_whole_octaves { settings.octaves.to_string() } else { literal(settings.octaves) })
        .text("octaves_type", if has_whole_octaves { "int" } else { "float" })
        .text_if("octaves_remark", plan.motion.cycle.is_some(), "; the loop is worked out for no more")
        .number("persistence", settings.persistence)
        .number("lacunarity", settings.lacunarity)
        .number("elongation", settings.elongation)
        .number("warp", settings.warp)
        .text("warp_octaves", settings.warp_octaves);
}

/// Sets the keys that make a noise tile, loop or stretch.
fn describe_periods(plan: &NoisePlan, noise: &Noise, scope: &mut Scope) {
    let [width, height, depth] = periods(plan);
    let is_elongated = plan.settings.elongation != 1.0;
    let is_sphere = matches!(plan.domain, Domain::Sphere { .. });
    scope
        .flag("tiles", width.is_some())
        .flag("loops", depth.is_some())
        .flag("bent", is_elongated || width.or(depth).is_some())
        .text_if("squeeze_x", is_elongated, " / $ELONGATION")
        .text_if("squeeze_y", is_elongated && is_sphere, " / $ELONGATION")
        .number("tile_width", width.unwrap_or_default())
        .number("tile_height", height.unwrap_or_default())
        .number("loop_depth", depth.unwrap_or_default());
    if let Some(cycle) = plan.motion.cycle {
        let octaves = with_warps(noise).flat_map(Noise::octaves);
        let numbers = octaves
            .flat_map(|octave| [octave.scales[2].first, octave.scales[2].period, octave.twist[0], octave.twist[1]]);
        scope
            .list("cycles", numbers.map(|number| (number as i64).to_string()))
            .number("loop_seconds", cycle.seconds)
            .text("clock", if cycle.rate < 0.0 { "-seconds" } else { "seconds" });
    }
}

/// Returns the distance after which a noise repeats along x, y and z, for each axis where it does.
fn periods(plan: &NoisePlan) -> [Option<f64>; 3] {
    if let Domain::Plane { periods, .. } = plan.domain { periods } else { [None; 3] }
}

/// Returns the number that a shader adds to round a period to a count of cells. It is nearly 0.5.
///
/// When half a cell is left over, a 32-bit float could round either up or down. A small bias makes it round in the
/// direction that our doubles did.
fn half_for_shaders(plan: &NoisePlan) -> f64 {
    const BIAS: f64 = 1e-4;
    let is_just_below_half = |(axis, period): (usize, Option<f64>)| {
        let squeeze = if axis == 0 { plan.settings.elongation } else { 1.0 };
        let frequencies = std::iter::successors(Some(1.0), |frequency| Some(frequency * plan.settings.lacunarity));
        let mut cells = frequencies
            .take(plan.settings.octave_count())
            .filter_map(|frequency| Some(period? * (frequency / squeeze)));
        cells.any(|cells| (0.5 - BIAS..0.5).contains(&cells.fract()))
    };
    if periods(plan).into_iter().enumerate().any(is_just_below_half) { 0.4999 } else { 0.5001 }
}

/// Returns whether every count of cells in a noise's code fits in 32 bits.
pub fn has_small_periods(plan: &NoisePlan, noise: &Noise) -> bool {
    const MAX_CELLS: f64 = 1e9;
    let [width, height, depth] = periods(plan).map(|period| period.is_some());
    with_warps(noise).flat_map(Noise::octaves).all(|octave| {
        let wraps = [width, height, depth || plan.motion.cycle.is_some()];
        let sizes = octave
            .scales
            .iter()
            .zip(wraps)
            .filter(|(_, wraps)| *wraps)
            .flat_map(|(scale, _)| [scale.period, scale.first]);
        sizes.chain(octave.twist).all(|size| size.abs() < MAX_CELLS)
    })
}

/// Sets the keys for the sum of octaves, and adds the basis function to the program.
fn describe_octaves(program: &mut Program, noise: &Noise, scope: &mut Scope) {
    let settings = noise.settings();
    let Traits { algorithm, seeding, is_flat, function, .. } = settings.basis.traits();
    let is_endless = settings.is_endless();
    let (meaning, distance) = match settings.worley {
        WorleyOutput::Nearest => ("the distance to the nearest", "nearest".into()),
        WorleyOutput::Second => ("the distance to the second nearest", format!("second / {}", literal(SECOND_REACH))),
        WorleyOutput::Edges => ("how much farther the second nearest is than the nearest", "second - nearest".into()),
        WorleyOutput::Cell => ("a random one of the nearest", String::new()),
        WorleyOutput::Border => ("twice the distance to the border of the nearest one's cell", "border".into()),
        other => unreachable!("the library has no code for {other:?}"),
    };
    let has_cycle = scope.has("cycles");
    let is_split = settings.stagger && program.dialect.is_shader();
    let has_own_table = seeding == Seeding::Angles || reads_table(noise) && scope.has("tables");
    scope
        .list("gradients", noise.gradients().into_iter().flatten().map(literal))
        .flag("endless", is_endless)
        .flag("quick", settings.hashing() == Hashing::Quick)
        .flag("own_table", has_own_table)
        .flag("salted", is_endless || settings.stagger || seeding == Seeding::Salt)
        .flag("based", matches!(seeding, Seeding::Slide { .. }))
        .flag("based_z", seeding == Seeding::Slide { along_z: true })
        .flag("flat", is_flat)
        .flag("simplex", algorithm == Algorithm::Simplex)
        .text_if("flip_parameter", algorithm == Algorithm::Simplex && is_endless, ", uint flip")
        .text("flip_type", if is_endless { "uint" } else { "int" })
        .text("worley", meaning)
        .text("distance", distance)
        .flag("second", settings.worley.needs_second())
        .flag("border", settings.worley == WorleyOutput::Border)
        .flag("cells", settings.worley == WorleyOutput::Cell)
        .flag("staggered", settings.stagger)
        .flag("split", is_split)
        .flag("has_k", !is_flat || has_cycle)
        .flag("normalized", settings.normalize)
        .flag("plain", settings.fractal == Fractal::Fbm)
        .flag("billow", settings.fractal == Fractal::Billow)
        .flag("ridged", settings.fractal == Fractal::Ridged)
        .flag("worn", settings.fractal == Fractal::Worn);
    let preferred_name = format!("{}{function}", if is_split { "staggered_" } else { "" });
    let name = program.require_as(function, preferred_name, scope);
    scope.text("basis", name);
}

/// Sets the keys that move a point before the noise is read: spin, drift, frequency, offset and warp.
fn describe_placement(plan: &NoisePlan, noise: &Noise, scope: &mut Scope) {
    let drift = plan.motion.drift / plan.frequency;
    let warped_axes = noise.warp_noises().len();
    scope
        .flag("spins", plan.spin != 0.0)
        .number("spin", plan.spin)
        .flag("drifts", drift != DVec2::ZERO && plan.motion.cycle.is_none())
        .text("drift_x", rounded(drift.x, 12))
        .text("drift_y", rounded(drift.y, 12))
        .flag("scaled", plan.frequency != 1.0)
        .number("frequency", plan.frequency)
        .flag("offset", plan.offset != DVec2::ZERO)
        .number("offset_x", plan.offset.x)
        .number("offset_y", plan.offset.y)
        .flag("warped", warped_axes > 0)
        .flag("warped_z", warped_axes == 3)
        .text("summed_at", ["x, y, z", "", "u, v, z", "u, v, w"][warped_axes]);
}

/// Sets the keys that reshape the summed value: the pattern, the equalizer and the power.
fn describe_shaping(noise: &Noise, scope: &mut Scope) {
    let settings = noise.settings();
    scope
        .flag("shaped", noise.is_shaped())
        .flag("marble", settings.shape == Shape::Marble)
        .flag("wood", settings.shape == Shape::Wood)
        .flag("terraces", settings.shape == Shape::Terraces)
        .number("repeats", settings.repeats)
        .flag("powered", settings.power != 1.0)
        .number("power", settings.power);
    if let Some([across, down]) = noise.veins() {
        let Scale { frequency, velocity, .. } = across;
        // Outside a loop the point itself drifts, and the veins move with it.
        let drifts = scope.has("cycles") && velocity + down.velocity != 0.0;
        scope
            .flag("veins", true)
            .number("veins_x", frequency)
            .number("veins_y", down.frequency)
            .number("veins_drift", velocity + down.velocity)
            .text_if("drifting_veins", drifts, " + $VEINS_DRIFT * seconds");
    }
    if let Some(equalizer) = noise.equalizer() {
        describe_ranks(equalizer, scope.flag("equalized", true));
    }
}

/// Sets the keys for the table that equalizes values.
pub fn describe_ranks(distribution: &Distribution, scope: &mut Scope) {
    let lowest = f64::from(distribution.lowest);
    scope
        .text("minus_lowest", format!("{} {}", if lowest < 0.0 { '+' } else { '-' }, literal(lowest.abs())))
        .number("bins_per_unit", distribution.bins_per_unit.into())
        .list("ranks", distribution.edge_ranks.iter().map(|&rank| rounded(rank.into(), 8)));
}
