//! The user's recent and saved decks, as the list of lessons offers them.

use std::collections::HashSet;

use noisefield_engine::work::jobs::{Jobs, Priority, Ticket};

use crate::app::storage::{
    listing::{CardWork, Listing, OwnCard},
    work::{Unpacked, Work},
};

/// The most decks that are listed. The gallery has the rest.
const MAX_DECKS: usize = 4;

#[derive(Default)]
pub struct OwnDecks {
    listing: Option<Ticket<Vec<OwnCard>>>,
    cards: Vec<OwnCard>,
}

impl OwnDecks {
    pub fn start_listing(&mut self, listing: Listing, jobs: &Jobs) {
        self.listing = Some(jobs.submit(Priority::Answer, listing, |listing, _| {
            let is_deck = |card: &OwnCard| match &card.work {
                CardWork::Packed(packed, _) => packed.is_deck,
                CardWork::Read(work) => matches!(work, Ok(Unpacked { work: Work::Deck(_), .. })),
            };
            // Recent may hold older versions of a deck too, after the newest.
            let mut names = HashSet::new();
            let decks = listing.cards().concat().into_iter().filter(is_deck);
            decks.filter(|card| names.insert(card.name.clone()) && !card.is_open).take(MAX_DECKS).collect()
        }));
    }

    /// Returns the decks that the last listing found.
    pub fn cards(&mut self) -> &[OwnCard] {
        if let Some(Ok(cards)) = self.listing.as_ref().and_then(Ticket::take) {
            self.cards = cards;
        }
        &self.cards
    }
}
