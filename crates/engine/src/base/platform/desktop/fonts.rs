//! Finds the fonts that are installed on the user's computer.

use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use fontique::{Collection, CollectionOptions, FontStyle, FontWeight, FontWidth};

use crate::base::platform::SharedBytes;

fn collection() -> MutexGuard<'static, Collection> {
    static FONTS: LazyLock<Mutex<Collection>> = LazyLock::new(|| Collection::new(CollectionOptions::default()).into());
    FONTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns the name of each family, and whether it has slanted fonts as well as upright ones.
pub fn families() -> Vec<(String, bool)> {
    let mut fonts = collection();
    let ids: Vec<_> = fonts.family_ids().collect();
    let describe = |family: fontique::FamilyInfo| {
        let upright_count = family.fonts().iter().filter(|font| font.style() == FontStyle::Normal).count();
        (family.name().into(), (1..family.fonts().len()).contains(&upright_count))
    };
    ids.into_iter().filter_map(|id| fonts.family(id)).map(describe).collect()
}

/// Returns the file of the font in a family that is nearest to a style, and the font's position in that file.
pub fn find(family: &str, is_italic: bool, weight: f32) -> Option<(SharedBytes, u32)> {
    let family = collection().family_by_name(family)?;
    let style = if is_italic { FontStyle::Italic } else { FontStyle::Normal };
    let font = family.match_font(FontWidth::NORMAL, style, FontWeight::new(weight), false)?;
    // The upper half of the index names an instance of a variable font.
    Some((font.load(None)?.into_raw_parts().0, font.index() & 0xffff))
}
