//! A slide's formula, whose placeholders in braces are replaced by live numbers.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{
    plan::{self, Plan, perspective::Perspective},
    scene::{Mode, Named, Scene, brief},
    values::param::{Value, path},
};

/// The prefix that makes a placeholder refer to the slide's second scene.
const SECOND_SCENE_PREFIX: &str = "beside:";

/// The text of a formula, with everything that is needed to fill in its placeholders.
///
/// `{noise.warp}` stands for the value of a key. `{height}` or `{coast}` stands for that layer's value at the probe,
/// and `{beside:height}` for the same in the second scene. Any other text in braces is left as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub text: String,
    pub scene: Scene,
    /// The slide's second scene, if it has one.
    pub beside: Option<Scene>,
    /// The point at which layers are sampled, as a uv in the picture.
    pub probe: DVec2,
}

impl Formula {
    /// Returns the text with each placeholder replaced by what `lookup` gives for its scene and name.
    /// A placeholder for which `lookup` gives `None` is left as it is.
    fn replace_placeholders(&self, mut lookup: impl FnMut(&Scene, &str) -> Option<String>) -> String {
        let mut pieces = self.text.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}').and_then(|(placeholder, rest)| {
                let (scene, name) = match placeholder.strip_prefix(SECOND_SCENE_PREFIX) {
                    Some(name) => (self.beside.as_ref()?, name),
                    None => (&self.scene, placeholder),
                };
                Some(lookup(scene, name)? + rest)
            });
            text += &filled.unwrap_or_else(|| format!("{{{piece}"));
        }
        text
    }

    /// Returns whether any placeholder samples a layer, so that the picture needs a probe.
    pub fn has_probe(&self) -> bool {
        let mut has_probe = false;
        self.replace_placeholders(|scene, name| {
            has_probe |= scene.output(name).is_ok();
            None
        });
        has_probe
    }

    /// Returns the first name in braces that is neither a key nor a layer.
    pub fn unknown_name(&self) -> Option<String> {
        let mut unknown = None;
        self.replace_placeholders(|scene, name| {
            let is_known = path::get(scene, name).is_some() || scene.output(name).is_ok();
            if !is_known && unknown.is_none() {
                unknown = Some(name.to_owned());
            }
            None
        });
        unknown
    }

    /// Returns the text with numbers in place of its placeholders.
    ///
    /// Sampling a layer builds a source, which can be too slow for the window's own thread.
    pub fn filled_in(&self) -> String {
        self.replace_placeholders(|scene, name| {
            let scene = &*scene.at_playhead();
            match path::get(scene, name) {
                Some((_, Value::Number(number))) if number.fract() != 0.0 => Some(format!("{number:.2}")),
                Some((param, value)) => Some(brief(&value, param)),
                None => {
                    let named = scene.output(name).ok()?;
                    let values = Plan::on_screen(scene).values;
                    let source = |named| plan::source::of(scene, named, false).build().after(values.seconds);
                    let heights = (scene.mode == Mode::Terrain).then(|| source(Named::Height));
                    let map_uv = match Perspective::of(scene, heights.as_deref()) {
                        Some(view) => view.map_from_picture(self.probe).filter(|&uv| view.is_on_land(uv)),
                        None => Some(self.probe),
                    };
                    let point = map_uv.and_then(|uv| values.surface.point_at(uv));
                    Some(point.map_or("–".into(), |point| format!("{:+.2}", source(named).sample(point))))
                }
            }
        })
    }
}
