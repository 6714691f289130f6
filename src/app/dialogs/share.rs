//! A link to what is in view, or the HTML that embeds it in a page.

use egui::{RichText, ScrollArea, TextEdit, Ui};

use super::controls::button_row;
use crate::{
    app::{
        action::Action,
        widgets::{fields::row, primary_button, segments},
    },
    deck::{MAX_CONTROLS, Slide},
    error::Result,
    link::{Link, Site},
    memo::Memo,
    platform,
    scene::{Mode, Scene},
};

/// Some mail and chat programs cut a longer one.
const SAFE_CHARACTERS: usize = 2000;

pub struct Share {
    link: Link,
    /// What an embed would show, if there can be one.
    slide: Option<Slide>,
    /// The keys that an embed can have sliders for.
    offered: Vec<String>,
    is_embed: bool,
    site: String,
    fragment: Memo<Option<Vec<String>>, Result<String>>,
}

fn main_keys(scene: &Scene) -> Vec<String> {
    let own = match scene.mode {
        Mode::Planet => ["planet.relief", "planet.stretch"],
        Mode::Terrain => ["erosion.amount", "view.span"],
        Mode::Flow if !scene.is_lines() => ["flow.speed", "view.span"],
        Mode::Texture | Mode::Flow => ["noise.warp", "view.span"],
    };
    ["noise.seed", "noise.octaves", "noise.persistence", "noise.lacunarity"]
        .iter()
        .chain(&own)
        .map(|&key| key.into())
        .collect()
}

impl Share {
    pub fn new(link: Link, slide: Option<Slide>, site: String) -> Self {
        let mut offered = slide.as_ref().map(|slide| slide.controls.clone()).unwrap_or_default();
        // A slide's author has chosen its sliders already.
        if let Link::Scene { scene, .. } = &link {
            for key in main_keys(scene) {
                offered.extend((!offered.contains(&key)).then_some(key));
            }
        }
        offered.truncate(MAX_CONTROLS);
        Self { link, slide, offered, is_embed: false, site, fragment: Memo::default() }
    }

    fn text(&mut self) -> Result<String> {
        let embed = self.slide.as_ref().filter(|_| self.is_embed);
        let controls = embed.map(|slide| slide.controls.clone());
        let pack =
            |_: &_| embed.map_or_else(|| self.link.fragment(), |slide| Link::Embed(slide.bare().into()).fragment());
        let fragment = self.fragment.get(&controls, pack).clone()?;
        match embed {
            None if self.site.trim().is_empty() => Ok(fragment),
            None => Ok(Site::parse(&self.site)?.address_of(&fragment)),
            Some(_) => Ok(Site::parse(&self.site)?.frame_of(&fragment)),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, is_confirmed: bool) -> Option<Action> {
        if self.slide.is_some() {
            let chosen = segments(ui, &["Link", "Embed in a page"], Some(self.is_embed.into()));
            self.is_embed = chosen.map_or(self.is_embed, |chosen| chosen == 1);
        }
        ui.weak(match self.link {
            _ if self.is_embed => "Only the picture and these sliders show. Paste this HTML into your page.",
            Link::Lesson(_) => "It opens this step of the lesson.",
            Link::Deck { .. } => {
                "The link itself holds the whole deck, and opens it at this slide. Nothing is uploaded."
            }
            _ => "The link itself holds this scene, at this moment. Nothing is uploaded.",
        });
        self.choose_sliders(ui);
        if !platform::IS_PAGE {
            let field = TextEdit::singleline(&mut self.site).hint_text("https://…, where the browser build is served");
            row(ui, "Site", |ui| ui.add(field.char_limit(500).desired_width(f32::INFINITY)).accessible_name("Site"));
        }
        let has_site = !self.site.trim().is_empty();
        let text = match self.text() {
            Ok(text) => text,
            Err(_) if self.is_embed && !has_site => return note(ui, "A page needs the address of a site."),
            Err(error) => return note(ui, RichText::new(error.to_string()).color(ui.visuals().error_fg_color)),
        };
        ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
            let mut shown = text.as_str();
            let field = TextEdit::multiline(&mut shown).code_editor().desired_rows(2).desired_width(f32::INFINITY);
            ui.add(field).accessible_name("The link");
        });
        if !has_site {
            ui.weak("With no site, it opens only when it is pasted into noisefield.");
        } else if !self.is_embed && text.len() > SAFE_CHARACTERS {
            ui.weak(format!("It has {} characters. Some chat programs cut a link at {SAFE_CHARACTERS}.", text.len()));
        }
        let copies = button_row(ui, |ui| ui.add(primary_button("Copy").min_size([80.0, 0.0].into())).clicked());
        (copies || is_confirmed).then(|| Action::CopyLink { text, site: self.site.clone() })
    }

    fn choose_sliders(&mut self, ui: &mut Ui) {
        let Some(slide) = self.slide.as_mut().filter(|_| self.is_embed) else { return };
        ui.horizontal_wrapped(|ui| {
            let is_chosen = |key: &&String| {
                let mut is_on = slide.controls.contains(key);
                ui.checkbox(&mut is_on, slide.scene.param(key).0.label).on_hover_text(*key);
                is_on
            };
            slide.controls = self.offered.iter().filter(is_chosen).cloned().collect();
        });
    }
}

fn note(ui: &mut Ui, text: impl Into<RichText>) -> Option<Action> {
    ui.label(text.into());
    None
}
