//! Turns one slide's scene into the next by moving its keys.

use crate::{
    base::geometry::smoothstep,
    scene::{Scene, differences, keys},
    values::param::{Rule, Value, path},
};

/// A gradual change between two scenes that differ only in keys that can be animated.
#[derive(Debug, Clone)]
pub struct Glide(Vec<Change>);

/// The two ends of one key's change.
#[derive(Debug, Clone)]
struct Change {
    key: String,
    rule: Rule,
    ends: [Value; 2],
}

impl Glide {
    /// Returns the glide from one scene to another, or `None` if their pictures have to cross-fade.
    pub fn between(from: &Scene, to: &Scene) -> Option<Self> {
        let change = |key: String| {
            let ((_, start), (param, end)) = (path::get(from, &key)?, path::get(to, &key)?);
            // A track can take a seed, but every seed on the way is another picture, and so that would flicker.
            let is_seed = path::last_part(&key) == path::last_part(keys::noise::SEED);
            let can_glide = !is_seed && to.why_not_animated(&key).is_none();
            can_glide.then_some(Change { key, rule: param.rule, ends: [start, end] })
        };
        // A canvas of another size but the same shape has the same picture.
        let mut from = from.clone();
        if from.canvas.height_over_width() == to.canvas.height_over_width() {
            from.canvas.clone_from(&to.canvas);
        }
        differences(&from, to).into_iter().map(|difference| change(difference.key)).collect::<Option<_>>().map(Self)
    }

    /// Gives the keys of `scene` the values that they have after a fraction of the glide's time.
    pub fn apply(&self, scene: &mut Scene, time: f64) {
        for Change { key, rule, ends: [from, to] } in &self.0 {
            let value = rule.between(from, to, smoothstep(time), scene.color.space);
            // The ends of a range may cross while they move. The value is then refused, and the key keeps its last one.
            _ = path::set(scene, key, &value);
        }
    }

    /// Stops moving a key, because the user has taken it over.
    pub fn release(&mut self, key: &str) {
        self.0.retain(|change| change.key != key);
    }
}
