//! A piece of the user's work, and the form in which the window keeps it: a text, with its images in shared files.

use std::{
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

use noisefield_engine::{
    base::{
        error::{Error, Result},
        platform::{files, safe_write},
        text_file::read_bytes,
    },
    deck::Deck,
    model::stack::LayerId,
    scene::{Preset, Scene},
    values::media::Image,
};
use serde::{Deserialize, Serialize};

use crate::app::window::Folders;

/// A scene or a deck.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Work {
    Scene(Box<Scene>),
    Deck(Deck),
}

/// A piece of work that is open in a window, or was until a moment ago.
#[derive(Debug, Clone, PartialEq)]
pub struct Item {
    /// A random number that stays through edits, and changes when other work takes this one's place.
    pub lineage: u32,
    pub name: String,
    pub work: Work,
}

/// A piece of work as it is kept.
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Packed {
    pub is_deck: bool,
    /// The scene or the deck as TOML, without its images.
    pub text: String,
    /// The name of the image's file for each layer of each scene in turn. It is empty for a layer with no image.
    pub images: Vec<String>,
}

/// A piece of work that has been read back.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Unpacked {
    pub work: Work,
    /// The names of the layers whose images could not be read. Those layers are empty.
    pub layers_without_image: Vec<String>,
}

/// Returns a hash of some content, as a name for a file. It may differ between builds, which only costs a duplicate.
pub fn digest(content: &impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    content.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

/// Returns the name of the file that holds an image. It ends in the file's length.
fn file_name(image: &Image) -> String {
    image.fingerprint().map(|fingerprint| format!("{fingerprint:016x}-{}", image.file().len())).unwrap_or_default()
}

/// Returns the length of an image's file, which its name tells.
pub fn image_bytes(file_name: &str) -> usize {
    file_name.split_once('-').and_then(|(_, length)| length.parse().ok()).unwrap_or_default()
}

impl From<Scene> for Work {
    fn from(scene: Scene) -> Self {
        Self::Scene(scene.into())
    }
}

impl Work {
    /// Reads the deck or the scene that a file holds.
    pub fn read(path: &Path) -> Result<Self> {
        if let Some(deck) = Deck::find_in(path)? {
            return Ok(Self::Deck(deck));
        }
        let scene = Scene::open(path)?;
        scene.check().map_err(|error| error.in_file(path))?;
        Ok(scene.into())
    }

    /// Writes the work to a file of its own, with its images inside.
    pub fn save(&self, path: &Path) -> Result<()> {
        match self {
            Self::Scene(scene) => scene.save(path),
            Self::Deck(deck) => deck.save(path),
        }
    }

    /// Returns a copy in which a scene's playhead is at 0. Playing is no edit.
    pub fn without_playhead(&self) -> Self {
        match self {
            Self::Scene(scene) => scene.without_playhead().into(),
            Self::Deck(_) => self.clone(),
        }
    }

    /// Returns a name that equal work shares, wherever its playhead is.
    pub fn id(&self) -> String {
        digest(&self.without_playhead().split().0)
    }

    /// Returns the work's packed form, and the images that it names.
    fn split(mut self) -> (Packed, Vec<Image>) {
        let layers = self.scenes_mut().into_iter().flat_map(|scene| &mut scene.layers);
        let images: Vec<_> = layers.map(|layer| std::mem::take(&mut layer.image)).collect();
        let text = match &self {
            Self::Scene(scene) => scene.to_toml(),
            Self::Deck(deck) => deck.to_toml(),
        };
        (
            Packed { is_deck: matches!(self, Self::Deck(_)), text, images: images.iter().map(file_name).collect() },
            images,
        )
    }

    /// Returns the work's packed form, and writes those of its images that are not stored yet.
    pub fn pack(&self, folders: &Folders) -> Result<Packed> {
        let (packed, images) = self.clone().split();
        for (name, image) in packed.images.iter().zip(images).filter(|(name, _)| !name.is_empty()) {
            let path = folders.images().join(name);
            if !files::exists(&path) {
                files::make_folder(folders.images())?;
                safe_write::replace(&path, image.file())?;
            }
        }
        Ok(packed)
    }

    fn scenes_mut(&mut self) -> Vec<&mut Scene> {
        match self {
            Self::Scene(scene) => vec![scene],
            Self::Deck(deck) => deck.scenes_mut().collect(),
        }
    }
}

impl Item {
    /// Returns the preset that this item still is, if it has not been edited.
    pub fn preset(&self) -> Option<&'static Preset> {
        let Work::Scene(scene) = &self.work else { return None };
        let preset = Preset::ALL.iter().find(|preset| preset.name == self.name)?;
        let scene = scene.without_playhead();
        [preset.scene(), preset.smoothed()].iter().any(|own| own.without_playhead() == scene).then_some(preset)
    }

    /// Returns whether the item belongs in Recent. An unedited preset and a blank deck are always at hand.
    pub fn is_worth_keeping(&self) -> bool {
        self.preset().is_none() && self.work != Work::Deck(Deck::blank())
    }
}

impl Packed {
    /// Parses the work and reads its images. A missing image is no error, because the rest is still worth having.
    pub fn unpack(&self, folders: &Folders) -> Result<Unpacked> {
        let mut work =
            if self.is_deck { Work::Deck(Deck::from_toml(&self.text)?) } else { Scene::from_toml(&self.text)?.into() };
        let mut names = self.images.iter();
        let mut layers_without_image = Vec::new();
        for scene in work.scenes_mut() {
            for (layer_id, name) in LayerId::items().take(scene.layers.len()).zip(&mut names) {
                let Some(name) = Path::new(name).file_name() else { continue };
                match read_bytes(&folders.images().join(name)).and_then(Image::from_file) {
                    Ok(image) => scene.layer_mut(layer_id).expect("the layer exists").image = image,
                    Err(_) => layers_without_image.push(scene.name_of(layer_id)),
                }
            }
            scene.check()?;
        }
        Ok(Unpacked { work, layers_without_image })
    }
}

impl Unpacked {
    /// Returns a message that names the missing images, if there are any.
    pub fn complaint(&self) -> Option<Error> {
        let mut names: Vec<_> = self.layers_without_image.iter().map(|name| format!("\"{name}\"")).collect();
        names.sort();
        names.dedup();
        let message = format!("The stored image of {} is missing or damaged. Choose it again.", names.join(" and "));
        (!names.is_empty()).then(|| Error::invalid(message))
    }
}
