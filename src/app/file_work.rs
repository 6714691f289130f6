//! What a helper does with files and the clipboard.

use std::path::{Path, PathBuf};

use image::{ExtendedColorType::Rgba8, ImageEncoder, RgbaImage, codecs::png::PngEncoder};
use serde::{Deserialize, Serialize};

use super::pixels::Pixels;
use crate::{
    deck::Deck,
    error::{Error, Result},
    export::{Export, Order},
    geometry::Size,
    media::{self, Image, Imported},
    plan::Plan,
    platform::{self, files, safe_write, window},
    progress::Progress,
    render::{Alpha, Renderer},
    scene::Scene,
};

/// A clipboard is no place for a poster.
const LARGEST_COPY: Size = Size::new(4096, 4096);

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    Said(String),
    Opened(Box<Scene>, PathBuf),
    OpenedDeck(Deck, PathBuf),
    /// For the layer at a place, or else for a new one.
    Imported {
        imported: Imported,
        name: String,
        place: Option<usize>,
    },
}

pub fn export(order: &Order, progress: &Progress) -> Result<Outcome> {
    let report = Export::of(order)?.run(progress)?;
    let first = files::shown(&report.files[0]);
    let saved = match report.files.len() {
        1 => format!("Saved {first}"),
        count if platform::IS_PAGE => format!("Saved {count} files, in one .zip"),
        count => format!("Saved {count} files, from {first} on"),
    };
    let note = report.notes.into_iter().take(1).collect();
    Ok(Outcome::Said([vec![saved], note, report.warnings].concat().join(". Note: ")))
}

/// A picture that holds no scene becomes a layer.
pub fn open(path: &Path) -> Result<Outcome> {
    if let Some(deck) = Deck::find_in(path)? {
        return Ok(Outcome::OpenedDeck(deck, path.into()));
    }
    let scene = match Scene::find_in(path)? {
        Some(scene) => scene,
        None if media::is_artwork_file(path) => return import(path, None),
        None => Scene::open(path)?,
    };
    scene.check().map_err(|error| error.in_file(path))?;
    Ok(Outcome::Opened(Box::new(scene), path.into()))
}

pub fn import(path: &Path, place: Option<usize>) -> Result<Outcome> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    Ok(Outcome::Imported { imported: media::import(path)?, name, place })
}

pub fn take_pasted(picture: &Pixels) -> Result<Outcome> {
    let [width, height] = picture.resolution().map(|side| side as u32);
    let pixel =
        |x: u32, y: u32| picture.pixels()[y as usize * width as usize + x as usize].to_srgba_unmultiplied().into();
    let imported = Imported::picture(Image::take(RgbaImage::from_fn(width, height, pixel).into())?);
    Ok(Outcome::Imported { imported, name: "pasted".into(), place: None })
}

pub fn copy_picture(scene: &Scene, progress: &Progress) -> Result<Outcome> {
    let full = scene.canvas.size();
    let fitted = full.fitted_in(LARGEST_COPY);
    let size = if fitted.width < full.width { fitted } else { full };
    let pixels = Renderer::default().picture(&Plan::of(scene), size, size.whole(), Alpha::Straight, &progress.abort());
    progress.check()?;
    window::copy_picture(size, bytemuck::cast_slice(&pixels)).map_err(|error| error.at("The clipboard"))?;
    Ok(Outcome::Said(format!("Copied the picture, {} × {}", size.width, size.height)))
}

pub fn save_figure(path: &Path, figure: &Pixels) -> Result<Outcome> {
    let [width, height] = figure.resolution().map(|side| side as u32);
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes).write_image(figure.as_raw(), width, height, Rgba8).map_err(Error::system)?;
    safe_write::replace(path, &bytes)?;
    Ok(Outcome::Said(format!("Saved {}", files::shown(path))))
}
