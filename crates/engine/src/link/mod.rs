//! Encodes a scene, a lesson's step or a deck in the fragment of a web address. No server ever sees a fragment.
//!
//! A fragment has the form `#v1/KIND/…/`. The final slash keeps a mail program from taking the last characters for
//! punctuation.

mod site;
#[cfg(test)]
mod tests;

pub use site::Site;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use miniz_oxide::{
    deflate::compress_to_vec_zlib,
    inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit},
};
use serde::{Deserialize, Serialize};

use crate::{
    base::error::{Error, Result},
    deck::{Deck, Entry, Slide, Step},
    scene::Scene,
};

/// The version of the link format.
const VERSION: u32 = 1;
/// The maximum length of the packed text in a fragment. Safari is the first browser to fail, at about 80,000.
const MAX_CHARACTERS: usize = 64_000;
/// The maximum size of a link's TOML text before it is compressed.
const MAX_UNPACKED_BYTES: usize = 4_000_000;

/// The content of a link.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Link {
    Scene {
        scene: Box<Scene>,
        /// Whether the scene starts playing when the link is opened.
        plays: bool,
    },
    Lesson(Step),
    Deck {
        deck: Deck,
        /// The index of the slide to open, counting from 0.
        slide: usize,
    },
    /// A deck whose picture shows alone.
    Show(Deck),
    /// A picture with only its sliders, to be shown inside another web page.
    Embed(Box<Slide>),
}

impl Link {
    /// Creates an embed of a scene, with a control for each of `keys`.
    pub fn embed(scene: &Scene, keys: &[String]) -> Result<Self> {
        let controls = Slide::controls_for(scene, keys)?;
        Ok(Self::Embed(Slide { scene: scene.clone(), controls, ..Slide::default() }.into()))
    }

    /// Creates a link that shows one scene's picture alone.
    pub fn show(scene: &Scene) -> Self {
        let slide = Slide { scene: scene.clone(), ..Slide::default() };
        Self::Show(Deck { entries: vec![Entry::Slide(slide.into())], ..Deck::default() })
    }

    /// Encodes the link as a fragment, including the `#`. Fails if the content is too large for a link.
    pub fn fragment(&self) -> Result<String> {
        let payload = match self {
            Self::Scene { scene, plays } => {
                format!("{}/{}", if *plays { "play" } else { "scene" }, pack(&scene.to_short_toml(), "scene")?)
            }
            Self::Lesson(step) => format!("lesson/{step}"),
            Self::Deck { deck, slide } => {
                format!("deck/{}/{}", pack(&deck.to_toml_without_comments(), "deck")?, slide + 1)
            }
            Self::Show(deck) => format!("show/{}", pack(&deck.to_toml_without_comments(), "deck")?),
            Self::Embed(slide) => {
                let deck = Deck { entries: vec![Entry::Slide(slide.clone())], ..Deck::default() };
                format!("embed/{}", pack(&deck.to_toml_without_comments(), "scene")?)
            }
        };
        Ok(format!("#v{VERSION}/{payload}/"))
    }

    /// Parses a link from pasted text. Returns `None` if the text is not a noisefield link.
    ///
    /// The text may be a full address or a bare fragment, and may have been broken over several lines.
    pub fn find_in(text: &str) -> Option<Result<Self>> {
        let (address, fragment) = text.trim().split_once("#v")?;
        let address = address.trim_start_matches(['<', '"', '\'', '(']);
        let is_address = address.is_empty() || address.contains("://") && !address.contains(['\n', ' ']);
        if !is_address {
            return None;
        }
        let (version, payload) = fragment.split_once('/')?;
        Some(Self::read(version.parse().ok()?, payload))
    }

    /// Parses the slide in the address of an embed. Returns `None` for any other address.
    pub fn embed_in(address: &str) -> Option<Result<Slide>> {
        let (_, fragment) = address.split_once('#')?;
        if fragment.split('/').nth(1) != Some("embed") {
            return None;
        }
        let link = Self::find_in(address)?;
        Some(link.and_then(|link| if let Self::Embed(slide) = link { Ok(*slide) } else { Err(damaged()) }))
    }

    /// Decodes the part of a fragment that follows its version.
    fn read(version: u32, payload: &str) -> Result<Self> {
        if version > VERSION {
            return Err(Error::too_new("link", version, VERSION));
        }
        // The limit is doubled here, because the text may still hold line breaks and spaces.
        if payload.len() > 2 * MAX_CHARACTERS {
            return Err(too_large());
        }
        let payload: String = payload.replace("%20", "").split_whitespace().collect();
        match payload.split('/').collect::<Vec<_>>()[..] {
            [kind @ ("scene" | "play"), packed, ..] => {
                let scene = Scene::from_toml(&unpack(packed)?)?;
                scene.check()?;
                Ok(Self::Scene { scene: scene.into(), plays: kind == "play" })
            }
            ["lesson", step, ..] => Ok(Self::Lesson(Step::parse_first(step)?)),
            ["deck", packed, ref more @ ..] => {
                let number = more.first().and_then(|number| number.parse().ok()).unwrap_or(1_usize);
                Ok(Self::Deck { deck: Deck::from_toml(&unpack(packed)?)?, slide: number.saturating_sub(1) })
            }
            ["show", packed, ..] => Ok(Self::Show(Deck::from_toml(&unpack(packed)?)?)),
            ["embed", packed, ..] => match Deck::from_toml(&unpack(packed)?)?.entries.pop() {
                Some(Entry::Slide(slide)) if slide.target().is_none() => Ok(Self::Embed(slide)),
                _ => Err(damaged()),
            },
            _ => Err(damaged()),
        }
    }
}

fn damaged() -> Error {
    Error::invalid("this link is damaged, or was cut short; ask for it again, and copy all of it")
}

fn too_large() -> Error {
    Error::invalid("this link holds more than a link may; ask for the file instead")
}

/// Compresses a text and encodes it as base64. `noun` says what the text is, in the error for one that is too large.
fn pack(text: &str, noun: &str) -> Result<String> {
    const BEST_COMPRESSION: u8 = 9;
    let does_not_fit = || {
        Error::invalid(format!(
            "this {noun} is too large for a link, as most with a photo are; save it, and send the file"
        ))
    };
    if text.len() > MAX_UNPACKED_BYTES {
        return Err(does_not_fit());
    }
    let packed = BASE64.encode(compress_to_vec_zlib(text.as_bytes(), BEST_COMPRESSION));
    if packed.len() > MAX_CHARACTERS {
        return Err(does_not_fit());
    }
    Ok(packed)
}

/// Reverses [`pack`]. A damaged link is detected by zlib's checksum.
fn unpack(packed: &str) -> Result<String> {
    if packed.len() > MAX_CHARACTERS {
        return Err(too_large());
    }
    let bytes = BASE64.decode(packed).map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&bytes, MAX_UNPACKED_BYTES) {
        Ok(text) => String::from_utf8(text).map_err(|_| damaged()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(too_large()),
        Err(_) => Err(damaged()),
    }
}
