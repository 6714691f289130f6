//! Links, out of the studio and into it.

use super::Studio;
use crate::{
    app::{
        dialogs::{Dialog, Share},
        origin::Origin,
    },
    deck::{Deck, Entry},
    link::Link,
    platform::window,
};

impl Studio {
    pub(super) fn ask_to_share(&mut self) {
        let (link, slide) = if self.is_learning {
            self.learn.shared()
        } else {
            // Trails that edits have bent are drawn again, as the link will draw them.
            self.document.replays += 1;
            let scene = self.document.scene.clone().into();
            (Link::Scene { scene, plays: self.document.is_playing }, Some(self.as_slide()))
        };
        let site = window::address().or(self.store.state.site.clone()).unwrap_or_default();
        self.dialog = Some(Dialog::Share(Share::new(link, slide, site).into()));
    }

    pub(super) fn open_link(&mut self, link: Link) {
        match link {
            // The scene then keeps its name and its file.
            Link::Scene { scene, plays } if scene.timeless() == self.document.scene.timeless() => {
                self.document.scene = *scene;
                self.document.is_playing = plays;
                self.document.replays += 1;
                self.is_learning = false;
            }
            Link::Scene { scene, plays } => {
                let had_own = !self.document.is_saved();
                let origin = Origin::preset("shared", &scene);
                self.open(*scene, origin, plays);
                self.document.is_playing = plays;
                self.document.pin(None);
                self.document.join_gesture();
                self.notices.say_any(had_own.then_some("This is the link's scene. Undo brings your own back."));
            }
            Link::Lesson(step) => {
                self.learn.go_to(step);
                self.is_learning = true;
            }
            Link::Deck { deck, slide } => {
                self.open_deck(deck, None);
                self.learn.go_to_slide(slide);
            }
            Link::Embed(slide) => self.open_deck(Deck { entries: vec![Entry::Slide(slide)], ..Deck::blank() }, None),
        }
    }
}
