//! The keys that generated code takes as uniforms or arguments, and not as constants.

use super::{Dialect, naming::Naming, noises::has_seeded_table, translate::wgsl_type};
use crate::{
    base::error::{Error, Result, excerpt},
    model::{
        noise::{Domain, Shape},
        stack::{LayerId, NoisePlan, SourcePlan},
    },
    scene::{Scene, keys},
    values::param::{Key, path, split_names},
};

/// A key that the user wants as a uniform, and the constant of the library that stands for it.
pub struct Uniform {
    /// The key, as the user has typed it.
    pub key: String,
    pub layer_id: LayerId,
    pub entry: &'static str,
}

/// The parts of a uniform's definition.
pub struct Declared<'a> {
    pub type_name: &'a str,
    pub name: &'a str,
    pub value: &'a str,
}

/// Returns each key of a layer that can be a uniform, with its entry in the library.
fn candidates(layer_id: LayerId) -> Vec<(Key, &'static str)> {
    use keys::{gullies, layers, noise};
    let seed = if layer_id == LayerId::NOISE { "SEED" } else { "$SEED" };
    let noise_keys = [
        (noise::SEED, seed),
        (noise::OCTAVES, "$OCTAVES"),
        (noise::PERSISTENCE, "$PERSISTENCE"),
        (noise::LACUNARITY, "$LACUNARITY"),
        (noise::ELONGATION, "$ELONGATION"),
        (noise::WARP, "$WARP"),
        (noise::REPEATS, "$REPEATS"),
        (noise::POWER, "$POWER"),
    ];
    let mut candidates: Vec<_> = noise_keys.map(|(key, entry)| (layer_id.noise_key(key), entry)).into();
    if layer_id != LayerId::NOISE {
        let layer_keys = [
            (layers::AMOUNT, "$AMOUNT"),
            (layers::FREQUENCY, "$FREQUENCY"),
            (layers::ANGLE, "$ANGLE"),
            (layers::SOFT, "$SOFT"),
        ];
        candidates.extend(layer_keys.map(|(key, entry)| (layer_id.key(key), entry)));
        let gullies_keys = [
            (gullies::DEPTH, "$DEPTH"),
            (gullies::DETAIL, "$DETAIL"),
            (gullies::RIDGES, "$RIDGES"),
            (gullies::CREASES, "$CREASES"),
        ];
        candidates.extend(gullies_keys.map(|(key, entry)| (layer_id.noise_key(key), entry)));
    }
    candidates
}

impl Uniform {
    /// Parses keys that have commas between them. Refuses one that the code could not follow as the studio does.
    pub fn parse_list(scene: &Scene, plan: &SourcePlan, list: &str) -> Result<Vec<Self>> {
        split_names(list).map(|key| Self::parse(scene, plan, key)).collect()
    }

    fn parse(scene: &Scene, plan: &SourcePlan, typed: &str) -> Result<Self> {
        scene.get(typed)?;
        let numbered = path::numbered(scene, &typed.to_lowercase()).unwrap_or_default();
        let refusal = |why: &str| Error::invalid(format!("{} can't be a uniform: {why}", excerpt(typed)));
        let find_in = |id| candidates(id).into_iter().find(|(key, _)| numbered == **key).map(|(_, entry)| (id, entry));
        let (layer_id, entry) = scene.layer_ids().find_map(find_in).ok_or_else(|| {
            refusal(
                "only a noise's seed, octaves, persistence, lacunarity, elongation, warp, repeats and power can, \
                 a layer's amount, frequency, angle and soft, and the depth, detail, ridges and creases of gullies",
            )
        })?;
        let mut affected = plan.in_use().filter(|&(id, _)| id == layer_id || entry == "SEED");
        match affected.find_map(|(_, layer)| objection(layer.noise()?, entry)) {
            Some(why) => Err(refusal(why)),
            None => Ok(Self { key: typed.into(), layer_id, entry }),
        }
    }
}

/// Says what the code has worked out from an entry's present value, or returns `None` if it has worked out nothing.
fn objection(noise: &NoisePlan, entry: &str) -> Option<&'static str> {
    let settings = &noise.settings;
    let repeats = matches!(noise.domain, Domain::Plane { periods, .. } if periods != [None; 3]);
    match entry {
        "$AMOUNT" | "$POWER" => None,
        "SEED" | "$SEED" if has_seeded_table(&noise.build()) => {
            Some("a table is shuffled by it; give each noise the hash \"quick\"")
        }
        _ if settings.equalize => Some("the ranks of noise.equalize are worked out from it"),
        "$OCTAVES" | "$LACUNARITY" | "$ELONGATION" | "$FREQUENCY" if noise.motion.cycle.is_some() => {
            Some("the cells of the loop are worked out from it")
        }
        "$FREQUENCY" if repeats => Some("the size of the tile or the loop is worked out from it"),
        "$REPEATS" if settings.shape == Shape::Marble => Some("the marble's veins are worked out from it"),
        _ => None,
    }
}

/// The name of the one variable that holds all the uniforms in WGSL, where a shader may have only twelve.
pub const WGSL_VARIABLE: &str = "uniforms";

/// Returns the lines that declare the uniforms in a shading language.
pub fn declarations(dialect: Dialect, uniforms: &[Declared], naming: &Naming) -> Vec<String> {
    let mut lines = vec!["// Set these from your program. The scene's own values follow them.".into()];
    if dialect != Dialect::Wgsl {
        let declare =
            |Declared { type_name, name, value }: &Declared| format!("uniform {type_name} {name};  // {value}");
        lines.extend(uniforms.iter().map(declare));
        return lines;
    }
    let [type_name, variable] = ["Uniforms", WGSL_VARIABLE].map(|name| naming.global(name));
    lines.push(format!("struct {type_name} {{"));
    lines.extend(
        uniforms
            .iter()
            .map(|Declared { type_name, name, value }| format!("    {name}: {},  // {value}", wgsl_type(type_name))),
    );
    lines.extend(["}".into(), format!("@group(1) @binding(0) var<uniform> {variable}: {type_name};")]);
    lines
}
