//! The Share dialog. It gives a link to what is in view, or the HTML that embeds it in a web page.

use egui::{RichText, ScrollArea, TextEdit, Ui};
use noisefield_engine::{
    base::{error::Result, memo::Memo, platform},
    deck::{MAX_CONTROLS, Slide},
    link::{Link, Site},
};

use super::common::button_row;
use crate::app::{
    actions::action::Action,
    widgets::{fields::row, primary_button, segments},
};

/// The longest link that is safe to send, in characters. Some mail and chat programs cut a longer one.
const MAX_SAFE_LINK_LENGTH: usize = 2000;

pub struct Share {
    link: Link,
    /// The slide that an embed would show, or `None` if the view can't be embedded.
    slide: Option<Slide>,
    /// The keys that an embed can have sliders for.
    offered_keys: Vec<String>,
    is_embed: bool,
    /// Whether the link shows its picture alone.
    is_alone: bool,
    /// The address at which the browser build is served, as the user types it.
    site: String,
    /// The encoded part of the address. It is cached by the keys of an embed's sliders, and by `is_alone`.
    fragment: Memo<(Option<Vec<String>>, bool), Result<String>>,
}

impl Share {
    pub fn new(link: Link, slide: Option<Slide>, site: String) -> Self {
        let mut offered_keys = slide.as_ref().map(|slide| slide.controls.clone()).unwrap_or_default();
        // Only a plain scene gets more keys to offer, because a slide's author has already chosen its sliders.
        if let Link::Scene { scene, .. } = &link {
            for key in scene.main_keys() {
                if !offered_keys.contains(&key) {
                    offered_keys.push(key);
                }
            }
        }
        offered_keys.truncate(MAX_CONTROLS);
        Self { link, slide, offered_keys, is_embed: false, is_alone: false, site, fragment: Memo::default() }
    }

    /// Returns the text to copy: the link, or the HTML of the embed.
    fn text(&mut self) -> Result<String> {
        let embed = if self.is_embed { self.slide.as_ref() } else { None };
        let controls = embed.map(|slide| slide.controls.clone());
        let encode = |_: &_| match (embed, &self.link) {
            (Some(slide), _) => Link::Embed(slide.without_text().into()).fragment(),
            (None, Link::Scene { scene, .. }) if self.is_alone => Link::show(scene).fragment(),
            (None, Link::Deck { deck, .. }) if self.is_alone => Link::Show(deck.clone()).fragment(),
            (None, link) => link.fragment(),
        };
        let fragment = self.fragment.get(&(controls, self.is_alone), encode).clone()?;
        match embed {
            None if self.site.trim().is_empty() => Ok(fragment),
            None => Ok(Site::parse(&self.site)?.address_of(&fragment)),
            Some(_) => Ok(Site::parse(&self.site)?.iframe_of(&fragment)),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, is_confirmed: bool) -> Option<Action> {
        if self.slide.is_some()
            && let Some(index) = segments(ui, &["Link", "Embed in a page"], Some(self.is_embed.into()))
        {
            self.is_embed = index == 1;
        }
        ui.weak(match self.link {
            _ if self.is_embed => "Only the picture and these sliders show. Paste this HTML into your page.",
            _ if self.is_alone => "The link itself holds all that it shows, and plays it. Nothing is uploaded.",
            Link::Lesson(_) => "It opens this step of the lesson.",
            Link::Deck { .. } => {
                "The link itself holds the whole deck, and opens it at this slide. Nothing is uploaded."
            }
            _ => "The link itself holds this scene, at this moment. Nothing is uploaded.",
        });
        self.choose_sliders(ui);
        if !self.is_embed && !matches!(self.link, Link::Lesson(_)) {
            ui.checkbox(&mut self.is_alone, "Show the picture alone");
        }
        if !platform::IS_PAGE {
            let field = TextEdit::singleline(&mut self.site).hint_text("https://…, where the browser build is served");
            row(ui, "Site", |ui| ui.add(field.char_limit(500).desired_width(f32::INFINITY)).accessible_name("Site"));
        }
        let has_site = !self.site.trim().is_empty();
        let text = match self.text() {
            Ok(text) => text,
            Err(_) if self.is_embed && !has_site => return note(ui, "A page needs the address of a site."),
            Err(error) => return note(ui, RichText::new(error.sentence()).color(ui.visuals().error_fg_color)),
        };
        ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
            let mut shown = text.as_str();
            let field = TextEdit::multiline(&mut shown).code_editor().desired_rows(2).desired_width(f32::INFINITY);
            ui.add(field).accessible_name("The link");
        });
        if !has_site {
            ui.weak("With no site, it opens only when it is pasted into noisefield.");
        } else if !self.is_embed && text.len() > MAX_SAFE_LINK_LENGTH {
            ui.weak(format!(
                "It has {} characters. Some chat programs cut a link at {MAX_SAFE_LINK_LENGTH}.",
                text.len()
            ));
        }
        let is_copy_clicked =
            button_row(ui, |ui| ui.add(primary_button("Copy").min_size([80.0, 0.0].into())).clicked());
        (is_copy_clicked || is_confirmed).then(|| Action::CopyLink { text, site: self.site.clone() })
    }

    /// Shows a checkbox for each slider that an embed can have. Shows nothing for a link.
    fn choose_sliders(&mut self, ui: &mut Ui) {
        if !self.is_embed {
            return;
        }
        let Some(slide) = &mut self.slide else { return };
        ui.horizontal_wrapped(|ui| {
            let mut chosen_keys = Vec::new();
            for key in &self.offered_keys {
                let mut is_on = slide.controls.contains(key);
                ui.checkbox(&mut is_on, slide.scene.label_of(key)).on_hover_text(slide.scene.param(key).0.help);
                if is_on {
                    chosen_keys.push(key.clone());
                }
            }
            slide.controls = chosen_keys;
        });
    }
}

/// Shows a message in place of the link, and returns no action.
fn note(ui: &mut Ui, text: impl Into<RichText>) -> Option<Action> {
    ui.label(text.into());
    None
}
