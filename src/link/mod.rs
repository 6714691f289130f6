//! A scene, a lesson's step or a deck, in the fragment of an address. No server ever sees a fragment.
//!
//! It reads `#v1/KIND/…/`. The last slash keeps a mail program from taking the end for punctuation.

mod site;
#[cfg(test)]
mod tests;

pub use site::Site;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use miniz_oxide::{
    deflate::compress_to_vec_zlib,
    inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit},
};

use crate::{
    deck::{Deck, Entry, Slide, Step},
    error::{Error, Result},
    scene::Scene,
};

const VERSION: u32 = 1;
/// Of its fragment. Safari is the first to fail, at about 80,000.
const MOST_CHARACTERS: usize = 64_000;
const MOST_UNPACKED_BYTES: usize = 4_000_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Link {
    Scene {
        scene: Box<Scene>,
        plays: bool,
    },
    Lesson(Step),
    /// The slide counts from 0.
    Deck {
        deck: Deck,
        slide: usize,
    },
    /// A picture and its sliders alone, for another page to hold.
    Embed(Box<Slide>),
}

impl Link {
    /// With sliders for these keys.
    pub fn embed(scene: &Scene, keys: &[String]) -> Result<Self> {
        let controls = Slide::controls_for(scene, keys)?;
        Ok(Self::Embed(Slide { scene: scene.clone(), controls, ..Slide::default() }.into()))
    }

    pub fn fragment(&self) -> Result<String> {
        let rest = match self {
            Self::Scene { scene, plays } => {
                format!("{}/{}", if *plays { "play" } else { "scene" }, pack(&scene.to_short_toml(), "scene")?)
            }
            Self::Lesson(step) => format!("lesson/{step}"),
            Self::Deck { deck, slide } => format!("deck/{}/{}", pack(&deck.to_toml(), "deck")?, slide + 1),
            Self::Embed(slide) => {
                let deck = Deck { title: String::new(), entries: vec![Entry::Slide(slide.clone())] };
                format!("embed/{}", pack(&deck.to_toml(), "scene")?)
            }
        };
        Ok(format!("#v{VERSION}/{rest}/"))
    }

    /// `None` for text that is no link of ours. It may be a bare fragment, or have been broken over lines.
    pub fn find_in(text: &str) -> Option<Result<Self>> {
        let (address, fragment) = text.trim().split_once("#v")?;
        let address = address.trim_start_matches(['<', '"', '\'', '(']);
        let is_address = address.is_empty() || address.contains("://") && !address.contains(['\n', ' ']);
        let (version, rest) = fragment.split_once('/').filter(|_| is_address)?;
        Some(Self::read(version.parse().ok()?, rest))
    }

    /// `None` if an address is not that of an embed.
    #[cfg(any(test, feature = "site"))]
    pub fn embed_in(address: &str) -> Option<Result<Slide>> {
        let link = Self::find_in(address)
            .filter(|_| address.split_once('#').is_some_and(|(_, rest)| rest.split('/').nth(1) == Some("embed")))?;
        Some(link.and_then(|link| if let Self::Embed(slide) = link { Ok(*slide) } else { Err(damaged()) }))
    }

    fn read(version: u32, rest: &str) -> Result<Self> {
        if version > VERSION {
            return Err(Error::too_new("link", version, VERSION));
        }
        // Line breaks may have added to it.
        if rest.len() > 2 * MOST_CHARACTERS {
            return Err(too_large());
        }
        let rest: String = rest.replace("%20", "").split_whitespace().collect();
        match rest.split('/').collect::<Vec<_>>()[..] {
            [kind @ ("scene" | "play"), packed, ..] => {
                let scene = Scene::from_toml(&unpack(packed)?)?;
                scene.check()?;
                Ok(Self::Scene { scene: scene.into(), plays: kind == "play" })
            }
            ["lesson", step, ..] => Ok(Self::Lesson(Step::first_of(step)?)),
            ["deck", packed, ref more @ ..] => {
                let number = more.first().and_then(|number| number.parse().ok()).unwrap_or(1_usize);
                Ok(Self::Deck { deck: Deck::from_toml(&unpack(packed)?)?, slide: number.saturating_sub(1) })
            }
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

fn pack(text: &str, noun: &str) -> Result<String> {
    const BEST: u8 = 9;
    let fits = text.len() <= MOST_UNPACKED_BYTES;
    let packed = fits.then(|| BASE64.encode(compress_to_vec_zlib(text.as_bytes(), BEST)));
    packed.filter(|packed| packed.len() <= MOST_CHARACTERS).ok_or_else(|| {
        Error::invalid(format!(
            "this {noun} is too large for a link, as most with a photo are; save it, and send the file"
        ))
    })
}

/// zlib's checksum tells a damaged link from a whole one.
fn unpack(packed: &str) -> Result<String> {
    if packed.len() > MOST_CHARACTERS {
        return Err(too_large());
    }
    let bytes = BASE64.decode(packed).map_err(|_| damaged())?;
    match decompress_to_vec_zlib_with_limit(&bytes, MOST_UNPACKED_BYTES) {
        Ok(text) => String::from_utf8(text).map_err(|_| damaged()),
        Err(error) if error.status == TINFLStatus::HasMoreOutput => Err(too_large()),
        Err(_) => Err(damaged()),
    }
}
