//! The arguments that name a scene, and change it.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
};

use clap::Args;
use noisefield_engine::{
    base::{
        error::{Error, Result, excerpt},
        text_file::extension,
    },
    deck::{Deck, Entry},
    link::Link,
    scene::{Scene, keys},
    values::color::read_palette,
};

/// Where a scene comes from.
#[derive(Args)]
pub struct SceneArgs {
    /// A scene's .toml, a .png that was exported from one, or a link; for the window, render and link, also a deck
    pub scene: Option<PathBuf>,
    /// Start from a built-in scene
    #[arg(long, value_name = "NAME", conflicts_with = "scene")]
    pub preset: Option<String>,
    /// Change one key, such as noise.seed=7; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Take the colors of a .gpl, .ggr, .pal, .hex or .txt file for the texture, the ink or the land
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Copy a picture, a height map or an SVG drawing into a layer, which is added with the blend "none" if it is not there
    #[arg(long, value_name = "NAME=FILE")]
    image: Vec<String>,
    /// Set a text layer in a .ttf or .otf file, or in an installed font by its name
    #[arg(long, value_name = "NAME=FONT")]
    font: Vec<String>,
}

/// Splits `NAME=VALUE` at the first `=`. If there is none, the error starts with `usage`, which explains the flag.
fn split_at_equals<'a>(argument: &'a str, usage: &str) -> Result<(&'a str, &'a str)> {
    argument.split_once('=').ok_or_else(|| Error::invalid(format!("{usage}, not \"{}\"", excerpt(argument))))
}

impl SceneArgs {
    /// Returns whether any flag changes the scene after it is loaded.
    pub fn has_changes(&self) -> bool {
        self.palette.is_some() || [&self.set, &self.image, &self.font].iter().any(|flags| !flags.is_empty())
    }

    /// Parses the scene argument as a link, or returns `None` if it is not one.
    pub fn link(&self) -> Option<Result<Link>> {
        Link::find_in(self.scene.as_ref()?.to_str()?)
    }

    /// Returns whether the scene argument is a link that shows one picture alone, which counts as that scene.
    pub fn is_link_to_one_picture(&self) -> bool {
        matches!(self.link(), Some(Ok(Link::Show(deck))) if deck.entries.len() == 1 && deck.slides().count() == 1)
    }

    /// Returns the deck that the scene argument names, if it names one.
    pub fn deck(&self) -> Result<Option<Deck>> {
        let deck = match (self.link().transpose()?, &self.scene) {
            (Some(Link::Deck { deck, .. } | Link::Show(deck)), _) => Some(deck),
            (None, Some(path)) => Deck::find_in(path)?,
            _ => None,
        };
        if deck.is_some() && self.has_changes() {
            return Err(Error::invalid(
                "a deck is presented as it is; --set, --palette, --image and --font are for a scene",
            ));
        }
        Ok(deck)
    }

    /// Loads the scene without the changes that the flags ask for.
    pub fn original(&self) -> Result<Scene> {
        match (&self.scene, &self.preset) {
            _ if let Some(link) = self.link() => match link? {
                Link::Scene { scene, .. } => Ok(*scene),
                Link::Embed(slide) => Ok(slide.scene),
                Link::Show(ref deck) if let [Entry::Slide(slide)] = &deck.entries[..] => Ok(slide.scene.clone()),
                Link::Lesson(_) | Link::Deck { .. } | Link::Show(_) => {
                    Err(Error::invalid("this is a link to slides, and not to a scene"))
                }
            },
            (Some(path), _) => Scene::open(path),
            (None, Some(name)) => Scene::preset(name),
            (None, None) => Ok(Scene::default()),
        }
    }

    /// Loads the scene and applies the flags to it.
    pub fn load(&self) -> Result<Scene> {
        self.changed(self.original()?, |_| Ok(()))
    }

    /// Applies the flags to a scene. A new image fills the canvas, so the canvas gets its shape first: from the keys,
    /// and then from `resize`. Keys that may name a layer are set after the images have added theirs.
    pub fn changed(&self, mut scene: Scene, resize: impl FnOnce(&mut Scene) -> Result<()>) -> Result<Scene> {
        let settings =
            self.set.iter().map(|setting| split_at_equals(setting, "--set takes KEY=VALUE, such as noise.seed=7"));
        let may_name_a_layer = |(key, _): &(&str, &str)| {
            let starts: [&str; 2] = ["layers.", keys::export::MAP];
            starts.iter().any(|start| key.trim().to_lowercase().starts_with(start))
        };
        let (layer_settings, other_settings): (Vec<_>, Vec<_>) =
            settings.collect::<Result<Vec<_>>>()?.into_iter().partition(may_name_a_layer);
        for (key, value) in other_settings {
            scene.set(key, value)?;
        }
        resize(&mut scene)?;
        for image in &self.image {
            let (layer, path) = split_at_equals(image, "--image takes NAME=FILE, such as photo=me.jpg")?;
            if let Some(note) = scene.set_image(layer, path)? {
                warn(&format!("{path}: {note}"));
            }
        }
        let earlier = scene.clone();
        for (key, value) in layer_settings {
            scene.set(key, value)?;
        }
        scene.typeset_edits_in_installed_fonts(&earlier);
        for argument in &self.font {
            let (layer, font) = split_at_equals(argument, "--font takes NAME=FILE, such as title=serif.ttf")?;
            let path = Path::new(font);
            if path.exists() || ["ttf", "otf", "ttc"].contains(&extension(path).as_str()) {
                scene.set_font(layer, path)?;
            } else {
                scene.set_installed_font(layer, font)?;
            }
        }
        for layer_id in scene.lost_fonts(&earlier) {
            let name = scene.name_of(layer_id);
            warn(&format!(
                "{name} is now in our own typeface, because a scene holds no font; --font sets it in another"
            ));
        }
        if let Some(path) = &self.palette {
            let palette = read_palette(path)?;
            if let Some(change) = scene.import_palette(scene.main_palette(), &palette)? {
                warn(&change);
            }
        }
        Ok(scene)
    }

    /// Refuses to write a file that `--image`, `--font` or `--palette` reads, by whichever path or link it is named.
    pub fn check_not_overwritten(&self, outputs: impl Iterator<Item = PathBuf>) -> Result<()> {
        let images = self.image.iter().map(|argument| ("--image", argument));
        let fonts = self.font.iter().map(|argument| ("--font", argument));
        let inputs: Vec<(&str, PathBuf)> = images
            .chain(fonts)
            .filter_map(|(flag, argument)| Some((flag, Path::new(argument.split_once('=')?.1))))
            .chain(self.palette.as_deref().map(|path| ("--palette", path)))
            .filter_map(|(flag, path)| Some((flag, path.canonicalize().ok()?)))
            .collect();
        for output in outputs {
            let real_path = output.canonicalize().ok();
            if let Some((flag, _)) = inputs.iter().find(|(_, input)| Some(input) == real_path.as_ref()) {
                let refusal =
                    format!("{flag} reads this file, and writing it would lose the original; choose another name");
                return Err(Error::invalid(refusal).in_file(&output));
            }
        }
        Ok(())
    }

    /// Loads the scene like [`Self::load`], and checks that it is valid.
    pub fn load_checked(&self) -> Result<Scene> {
        let scene = self.load()?;
        scene.check()?;
        Ok(scene)
    }
}

pub fn warn(warning: &str) {
    // A failed write is ignored: after a hangup there is nobody to tell.
    _ = writeln!(io::stderr(), "warning: {warning}");
}
