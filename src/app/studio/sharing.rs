//! Shares the studio's content as a link, and opens links.

use egui::Context;
use noisefield_engine::{
    deck::{Deck, Entry, showcase},
    link::Link,
};

use super::Studio;
use crate::app::{
    dialogs::{Dialog, Share},
    document::origin::Origin,
    window::system,
};

impl Studio {
    /// Opens the Share dialog for the scene, or for the current lesson step or slide.
    pub(super) fn ask_to_share(&mut self) {
        let (link, slide) = if self.is_learning {
            self.learn.link_and_slide()
        } else {
            // Trails that were bent by edits during playback are redrawn, so that they match what the link will show.
            self.document.replay_count += 1;
            let scene = self.document.scene.clone().into();
            (Link::Scene { scene, plays: self.document.is_playing }, Some(self.as_slide()))
        };
        let site = system::address().or(self.store.state.site.clone()).unwrap_or_default();
        self.dialog = Some(Dialog::Share(Share::new(link, slide, site).into()));
    }

    pub(super) fn open_showcase(&mut self, ctx: &Context) {
        self.close_dialog();
        self.open_link(ctx, Link::Deck { deck: showcase().clone(), slide: 0 });
        self.notices.add_info("Press F to fill the screen, and Space to pause.");
    }

    pub(super) fn open_link(&mut self, ctx: &Context, link: Link) {
        match link {
            // A link to the scene that is already open changes only the playback, so the scene keeps its name and file.
            Link::Scene { scene, plays } if scene.without_playhead() == self.document.scene.without_playhead() => {
                self.document.scene = *scene;
                self.document.is_playing = plays;
                self.document.replay_count += 1;
                self.is_learning = false;
            }
            Link::Scene { scene, plays } => {
                let had_unsaved_changes = !self.document.is_saved();
                let origin = Origin::preset("shared", &scene);
                self.open(*scene, origin, plays);
                self.document.is_playing = plays;
                self.document.pin(None);
                self.document.amend_last_undo_step();
                if had_unsaved_changes {
                    self.notices.add_info("This is the link's scene. Your own is in the gallery, under Recent.");
                }
            }
            Link::Lesson(step) => {
                self.learn.go_to(step);
                self.is_learning = true;
            }
            Link::Deck { deck, slide } => {
                self.observe_work();
                if self.learn.receive(deck) {
                    self.notices.add_info("The deck before is in the gallery, under Recent.");
                }
                self.is_learning = true;
                self.learn.go_to_slide(slide);
            }
            Link::Show(deck) => {
                self.open_link(ctx, Link::Deck { deck, slide: 0 });
                self.screen.set_picture_alone(ctx, true);
            }
            Link::Embed(slide) => self.open_deck(Deck { entries: vec![Entry::Slide(slide)], ..Deck::blank() }, None),
        }
    }
}
