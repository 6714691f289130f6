//! A slide's formula, with live numbers in place of what stands in braces.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{
    param::{Value, path},
    plan::{self, Plan, perspective::Perspective},
    scene::{Mode, Named, Scene, brief},
};

const BESIDE: &str = "beside:";

/// `{noise.warp}` is a key's value. `{height}` or `{coast}` is that layer's value at the probe, and
/// `{beside:height}` is the second scene's. Anything else stays as it is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub text: String,
    pub scene: Scene,
    pub beside: Option<Scene>,
    /// A place in the picture.
    pub probe: DVec2,
}

impl Formula {
    fn replaced(&self, mut value: impl FnMut(&Scene, &str) -> Option<String>) -> String {
        let mut pieces = self.text.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}').and_then(|(name, rest)| {
                let (scene, name) =
                    name.strip_prefix(BESIDE).map_or((Some(&self.scene), name), |name| (self.beside.as_ref(), name));
                Some(value(scene?, name)? + rest)
            });
            text += &filled.unwrap_or_else(|| format!("{{{piece}"));
        }
        text
    }

    pub fn has_probe(&self) -> bool {
        let mut has_probe = false;
        self.replaced(|scene, name| {
            has_probe |= scene.output(name).is_ok();
            None
        });
        has_probe
    }

    /// The first name in braces that stands for nothing.
    pub fn unknown_name(&self) -> Option<String> {
        let mut unknown = None;
        self.replaced(|scene, name| {
            let is_known = path::get(scene, name).is_some() || scene.output(name).is_ok();
            unknown = unknown.take().or((!is_known).then(|| name.to_owned()));
            None
        });
        unknown
    }

    /// It builds sources, which can be too slow for the window's own thread.
    pub fn filled_in(&self) -> String {
        self.replaced(|scene, name| {
            let scene = &*scene.at_playhead();
            match path::get(scene, name) {
                Some((_, Value::Number(number))) if number.fract() != 0.0 => Some(format!("{number:.2}")),
                Some((param, value)) => Some(brief(&value, param)),
                None => {
                    let named = scene.output(name).ok()?;
                    let values = Plan::on_screen(scene).values;
                    let source = |named| plan::source::of(scene, named, false).build().after(values.seconds);
                    let heights = (scene.mode == Mode::Terrain).then(|| source(Named::Height));
                    let on_map = match Perspective::of(scene, heights.as_deref()) {
                        Some(view) => view.map_from_picture(self.probe).filter(|&uv| view.is_on_land(uv)),
                        None => Some(self.probe),
                    };
                    let point = on_map.and_then(|uv| values.surface.point_at(uv));
                    Some(point.map_or("–".into(), |point| format!("{:+.2}", source(named).sample(point))))
                }
            }
        })
    }
}
