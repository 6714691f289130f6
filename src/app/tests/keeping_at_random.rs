//! Proves the rule that keeps work. Two windows act at random over one store, with restarts, kills and failing writes.

use std::collections::HashSet;

use egui::Context;
use noisefield_engine::{
    deck::Deck,
    link::Link,
    scene::{Preset, keys},
    testing::{cases, random_image, seeded},
};
use rand::{RngExt, seq::IndexedRandom};

use super::{keeping::set_disk_full, *};
use crate::app::{
    actions::{
        action::{Action, CardEdit, ComparisonEdit},
        command::Command,
    },
    document::origin::Origin,
};

const SCENE: usize = 0;
const DECK: usize = 2;

/// A window, with the test's own record of what it must not lose.
struct Actor {
    studio: Studio,
    jobs: Manual,
    /// The work that was on screen at the last autosave, and has not been edited since.
    autosaved: [Option<Work>; 3],
    /// The work that has been left since the last autosave, whether or not an autosave saw it.
    left: Vec<Work>,
}

impl Actor {
    fn start(ctx: &Context, home: &Path, start: Start) -> Self {
        let store = Store::open(Folders { data: home.join("data"), pictures: home.into() });
        let jobs = Manual::default();
        let studio = Studio::with_workers(ctx, store, start, LiveWorker::start(|| {}), Jobs::new(jobs.clone()));
        Self { studio, jobs, autosaved: Default::default(), left: Vec::new() }
    }

    fn on_screen(&self) -> [Option<Work>; 3] {
        let Studio { document, learn, .. } = &self.studio;
        let deck = learn.user_deck.as_ref().map(|user_deck| Work::Deck(user_deck.deck.clone()));
        [Some(document.scene.clone().into()), document.pinned_scene().cloned().map(Into::into), deck]
    }

    /// Applies an action. What it changes in the slot `edited` is an edit, and any other change leaves the old work.
    fn act(&mut self, ctx: &Context, action: Action, edited: Option<usize>, promised: &mut Vec<Work>) {
        let before = self.on_screen();
        self.studio.apply(ctx, [action]);
        self.jobs.finish_all();
        self.studio.handle_background_results(ctx);
        self.studio.document.end_gesture();
        for (slot, (old, new)) in before.into_iter().zip(self.on_screen()).enumerate() {
            if old != new {
                let autosaved = self.autosaved[slot].take();
                if edited != Some(slot) {
                    promised.extend(autosaved);
                    self.left.extend(old);
                }
            }
        }
    }

    fn autosave(&mut self, promised: &mut Vec<Work>) {
        self.studio.observe_work();
        if self.studio.store.write_now().is_ok() {
            self.autosaved = self.on_screen();
            promised.append(&mut self.left);
        }
    }
}

/// Returns a random action, and the slot that it only edits, if there is one.
fn random_action(actor: &mut Actor, home: &Path, rng: &mut impl RngExt) -> (Action, Option<usize>) {
    let mut fresh = scene("", &format!("noise.seed={} layers.me.kind=image", rng.random::<u32>()));
    fresh.layers[0].image = random_image(&mut seeded(rng.random_range(0..4)));
    let file = home.join(["a.toml", "b.toml"].choose(rng).unwrap());
    let studio = &mut actor.studio;
    studio.is_learning = false;
    match rng.random_range(0..14) {
        0..=2 => (Action::set(keys::noise::SEED, fresh.noise.seed), Some(SCENE)),
        3 => (Action::Run(Command::AddSlide), Some(DECK)),
        4 => (Action::Paste(fresh.to_toml()), None),
        5 => (Action::OpenLink(Link::Scene { scene: fresh.into(), plays: false }.fragment().unwrap()), None),
        6 => (Action::Open(scene("wood", "").into(), Origin::preset("wood", &scene("wood", "")).into()), None),
        7 => (Action::NewDeck, None),
        8 => (Action::Run(Command::Compare), None),
        9 => (Action::EditComparison(if rng.random() { ComparisonEdit::Swap } else { ComparisonEdit::Restore }), None),
        10 => (Action::Save(file), None),
        11 => (Action::SaveDeck(file), None),
        12 => {
            // Undo is an edit, unless it leads back to work of another name or with another photo.
            let identity = |studio: &Studio| (studio.document.origin().name, studio.document.scene.layers.clone());
            let mut trial = studio.document.clone();
            trial.undo();
            let is_edit = (trial.origin().name, trial.scene.layers) == identity(studio);
            (Action::Run(Command::Undo), is_edit.then_some(SCENE))
        }
        _ => {
            studio.observe_work();
            let cards: Vec<_> = studio.store.listing().cards().into_iter().flatten().collect();
            let Some(card) = cards.choose(rng) else { return (Action::Pause, None) };
            (Action::EditCard(CardEdit::Open { card: card.clone().into(), then_saves: false }), None)
        }
    }
}

#[test]
fn whatever_was_on_screen_at_an_autosave_and_then_left_can_still_be_opened() {
    let ctx = &Context::default();
    let mut promise_count = 0;
    for seed in 0..cases(24) as u64 {
        let rng = &mut seeded(seed);
        let folder = TempDir::new().unwrap();
        let home = folder.path();
        let mut promised = Vec::new();
        let mut actors = vec![Actor::start(ctx, home, Start::default()), Actor::start(ctx, home, Start::default())];
        let mut is_full = false;
        for _ in 0..120 {
            let index = rng.random_range(0..2);
            match rng.random_range(0..20) {
                0..=10 => {
                    let (action, edited) = random_action(&mut actors[index], home, rng);
                    actors[index].act(ctx, action, edited, &mut promised);
                }
                11..=15 => actors[index].autosave(&mut promised),
                16 => {
                    is_full = !is_full && rng.random();
                    set_disk_full(home, is_full);
                }
                ending => {
                    let mut actor = actors.swap_remove(index);
                    promised.extend(std::mem::take(&mut actor.autosaved).into_iter().flatten());
                    if ending == 17 {
                        std::mem::forget(actor);
                    } else if !is_full {
                        promised.extend(actor.on_screen().into_iter().flatten().chain(actor.left));
                    }
                    let other = at_rest_on(scene("", &format!("noise.seed={}", rng.random::<u32>())));
                    actors.push(Actor::start(ctx, home, if rng.random() { other } else { Start::default() }));
                }
            }
        }
        set_disk_full(home, false);
        std::mem::forget(actors);

        let mut store = Store::open(Folders { data: home.join("data"), pictures: home.into() });
        let cards = store.listing().cards().into_iter().flatten().map(|card| card.read().unwrap());
        let whole = cards.filter(|kept| kept.layers_without_image.is_empty()).map(|kept| kept.work);
        let always_at_hand = Preset::ALL.iter().map(|preset| preset.scene().into()).chain([Work::Deck(Deck::blank())]);
        let text = |work: Work| match work.without_playhead() {
            Work::Scene(scene) => scene.to_short_toml(),
            Work::Deck(deck) => deck.to_toml(),
        };
        let at_hand: HashSet<_> = whole.chain(always_at_hand).map(text).collect();
        let promised: HashSet<_> = promised.into_iter().map(text).collect();
        promise_count += promised.len();
        assert_eq!(promised.difference(&at_hand).next(), None, "{seed}");
    }
    assert!(promise_count > cases(200), "{promise_count}");
}
