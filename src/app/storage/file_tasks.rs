//! The functions that file jobs run on a worker: exporting, saving, opening, importing, copying and pasting.

use std::path::{Path, PathBuf};

use image::{ExtendedColorType::Rgba8, ImageEncoder, RgbaImage, codecs::png::PngEncoder};
use noisefield_engine::{
    base::{
        error::{Error, Result},
        geometry::Size,
        platform::{self, files, safe_write},
        progress::Progress,
    },
    deck::Deck,
    export::{Export, Order},
    link::Link,
    model::stack::LayerId,
    sampling,
    scene::{Map, Scene},
    values::{
        color::{Palette, parse_colors},
        media::{self, Font, Imported},
    },
};
use serde::{Deserialize, Serialize};

use super::{
    listing::{Location, OwnCard, stem},
    work::Unpacked,
};
use crate::app::{canvas::pixels::Pixels, window::system};

/// The maximum size of a picture that is copied to the clipboard. A larger picture is scaled down.
const MAX_COPY_SIZE: Size = Size::new(4096, 4096);

/// The result of a file job that succeeded.
#[derive(Serialize, Deserialize)]
pub enum Outcome {
    /// A message that tells the user what was done.
    Message(String),
    OpenedScene(Box<Scene>, PathBuf),
    /// A deck, with its file unless it was pasted.
    OpenedDeck(Deck, Option<PathBuf>),
    OpenedCard(OpenedCard),
    OpenedFont(Font, LayerId),
    /// The link in an address, if it has one.
    ReadLink(Option<Link>),
    PastedScene(Box<Scene>),
    PastedPalette(Palette),
    /// Artwork for the layer `layer_id`, or for a new layer called `name` if the id is `None`.
    Imported {
        imported: Imported,
        name: String,
        layer_id: Option<LayerId>,
    },
}

/// The work of a card in the gallery.
#[derive(Serialize, Deserialize)]
pub struct OpenedCard {
    pub location: Location,
    pub name: String,
    pub work: Unpacked,
    /// Whether the user is then asked where to save it.
    pub then_saves: bool,
}

/// Runs an export, and returns a message with the files that it saved, its first note and its warnings.
pub fn export(order: &Order, progress: &Progress) -> Result<Outcome> {
    let export = Export::of(order)?;
    let report = export.run(progress)?;
    let first_file = files::shown(&report.files[0]);
    let saved = match report.files.len() {
        1 if platform::IS_PAGE => format!("Saved {first_file} in your downloads"),
        1 => format!("Saved {first_file}"),
        count if platform::IS_PAGE => format!("Saved {count} files in your downloads, as one .zip"),
        count => format!("Saved {count} files, from {first_file} on"),
    };
    let notes = report.notes.iter().take(1).chain(&report.warnings).map(|note| export.scene().with_labels(note));
    Ok(Outcome::Message([saved].into_iter().chain(notes).collect::<Vec<_>>().join(". Note: ")))
}

/// Reads the deck or the scene that a file holds. A picture that holds no scene is imported as a new layer.
pub fn open(path: &Path) -> Result<Outcome> {
    if let Some(deck) = Deck::find_in(path)? {
        return Ok(Outcome::OpenedDeck(deck, Some(path.into())));
    }
    let scene = match Scene::find_in(path)? {
        Some(scene) => scene,
        None if media::is_artwork_file(path) => return import(path, None),
        None => Scene::open(path)?,
    };
    scene.check().map_err(|error| error.in_file(path))?;
    Ok(Outcome::OpenedScene(Box::new(scene), path.into()))
}

pub fn open_card(card: &OwnCard, then_saves: bool) -> Result<Outcome> {
    let (location, name) = (card.location.clone(), card.name.clone());
    Ok(Outcome::OpenedCard(OpenedCard { location, name, work: card.read()?, then_saves }))
}

/// Reads the link, deck, palette or scene that a pasted text holds.
pub fn read_pasted(text: &str) -> Result<Outcome> {
    if let Some(link) = Link::find_in(text) {
        return Ok(Outcome::ReadLink(Some(link?)));
    }
    if Deck::is_in(text) {
        return Ok(Outcome::OpenedDeck(Deck::from_toml(text)?, None));
    }
    // A text must set a key to count as a scene. Otherwise colors or comments would parse as an empty scene.
    let has_keys = text.lines().any(|line| line.split('#').next().is_some_and(|code| code.contains('=')));
    match parse_colors(text) {
        Ok(palette) => return Ok(Outcome::PastedPalette(palette)),
        Err(error) if !has_keys => return Err(error),
        Err(_) => {}
    }
    let scene = Scene::from_toml(text)?;
    scene.check()?;
    Ok(Outcome::PastedScene(scene.into()))
}

/// Reads an artwork file for the layer `layer_id`, or for a new layer if that is `None`.
pub fn import(path: &Path, layer_id: Option<LayerId>) -> Result<Outcome> {
    Ok(Outcome::Imported { imported: media::import(path)?, name: stem(path), layer_id })
}

/// Converts a pasted picture into artwork for a new layer.
pub fn import_pasted(picture: &Pixels) -> Result<Outcome> {
    let [width, height] = picture.resolution().map(|side| side as u32);
    let pixel =
        |x: u32, y: u32| picture.pixels()[y as usize * width as usize + x as usize].to_srgba_unmultiplied().into();
    let imported = Imported::of_picture(RgbaImage::from_fn(width, height, pixel).into(), None)?;
    Ok(Outcome::Imported { imported, name: "pasted".into(), layer_id: None })
}

/// Renders a scene, and copies the picture to the clipboard.
pub fn copy_picture(scene: &Scene, progress: &Progress) -> Result<Outcome> {
    let mut scene = scene.clone();
    let fitted = scene.canvas.size().fitted_in(MAX_COPY_SIZE);
    if fitted.width < scene.canvas.width {
        scene.canvas.resize(fitted);
    }
    let size = scene.canvas.size();
    let pixels = sampling::page_of(&scene, Map::Color, &progress.abort());
    progress.check()?;
    system::copy_picture(size, bytemuck::cast_slice(&pixels)).map_err(|error| error.at("The clipboard"))?;
    Ok(Outcome::Message(format!("Copied the picture, {} × {}", size.width, size.height)))
}

/// Writes the screenshot of a lesson's figure as a PNG file.
pub fn save_figure(path: &Path, figure: &Pixels) -> Result<Outcome> {
    let [width, height] = figure.resolution().map(|side| side as u32);
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes).write_image(figure.as_raw(), width, height, Rgba8).map_err(Error::system)?;
    save(path, &bytes)
}

pub fn save(path: &Path, bytes: &[u8]) -> Result<Outcome> {
    safe_write::replace(path, bytes)?;
    Ok(Outcome::Message(format!("Saved {}", files::shown(path))))
}
