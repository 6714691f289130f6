//! Where the Learn view is, and what lies there.

use std::path::{Path, PathBuf};

use super::{
    editor::Editor,
    fades::Fades,
    flow::NoiseToFlow,
    hashing::Hashing,
    lesson::{HandedOver, Lesson},
    navigation::{Book, Move},
    octaves::Octaves,
    one_sample::OneSample,
    own_deck::OwnDeck,
    player::Player,
    randomness::Randomness,
    sphere::Sphere,
};
use crate::{
    app::{saved_state::State, widgets::code_view::CodeView},
    code::Language,
    deck::{DRAWN_LESSONS, Deck, EXERCISES, Entry, STEP_COUNTS, Slide, Step, lesson_deck},
    error::{Error, Result},
    link::Link,
    platform::files,
    scene::Scene,
};

pub struct Learn {
    pub own: Option<OwnDeck>,
    /// The folder for decks that are not saved.
    pub(super) drafts: PathBuf,
    pub(super) book: Book,
    /// In that book, from 0.
    pub(super) place: usize,
    pub(super) editor: Option<Editor>,
    pub(super) drawn: [Box<dyn Lesson>; DRAWN_LESSONS],
    pub(super) player: Option<Player>,
    pub(super) code: CodeView,
    pub(super) shows_code: bool,
    pub(super) last_field: Option<egui::Id>,
}

pub(super) enum Content<'a> {
    Drawn(Step),
    Slide(&'a Slide),
    /// Of a deck with no slides.
    Nothing,
}

fn drawn_lesson(lesson: usize) -> Box<dyn Lesson> {
    match lesson {
        0 => Box::<Randomness>::default(),
        1 => Box::<OneSample>::default(),
        2 => Box::<Fades>::default(),
        3 => Box::<Octaves>::default(),
        4 => Box::<NoiseToFlow>::default(),
        5 => Box::<Sphere>::default(),
        _ => Box::<Hashing>::default(),
    }
}

fn content_of(entry: Option<&Entry>) -> Content<'_> {
    match entry {
        Some(Entry::Step(step)) => content_of_step(*step),
        Some(Entry::Slide(slide)) => Content::Slide(slide),
        None => Content::Nothing,
    }
}

fn content_of_step(step: Step) -> Content<'static> {
    lesson_deck(step.lesson).map_or(Content::Drawn(step), |deck| content_of(deck.entries.get(step.number)))
}

pub(super) fn content(own: Option<&OwnDeck>, book: Book, place: usize) -> Content<'_> {
    match book {
        Book::Lesson(lesson) => content_of_step(Step::near(lesson, place)),
        Book::Own => content_of(own.and_then(|own| own.deck.entries.get(place))),
    }
}

impl Learn {
    pub fn new(drafts: PathBuf) -> Self {
        Self {
            own: None,
            drafts,
            book: Book::Lesson(0),
            place: 0,
            editor: None,
            drawn: std::array::from_fn(drawn_lesson),
            player: None,
            code: CodeView::new(Language::JavaScript),
            shows_code: false,
            last_field: None,
        }
    }

    /// Takes up the last run's deck and place. Says whether this view was open.
    pub fn resume(&mut self, state: &State) -> Result<bool> {
        if let Some([lesson, number]) = state.lesson {
            self.go_to(Step::near(lesson, number));
        }
        let source = state.deck.as_ref().map(Path::new).filter(|source| files::exists(source));
        if let Some(deck) = source.map(Deck::find_in).transpose()?.flatten() {
            let mut own = OwnDeck::new(deck, source, &self.drafts);
            own.file = state.deck_file.as_ref().map(PathBuf::from);
            self.own = Some(own);
            if let Some(slide) = state.slide {
                self.turn_to(Book::Own, slide);
            }
        }
        Ok(state.lesson.is_some() || self.book == Book::Own)
    }

    pub fn note(&self, state: &mut State, is_open: bool) {
        let text = |path: &Path| path.display().to_string();
        state.lesson =
            if let (Book::Lesson(lesson), true) = (self.book, is_open) { Some([lesson, self.place]) } else { None };
        state.slide = (is_open && self.book == Book::Own).then_some(self.place);
        state.deck = self.own.as_ref().map(|own| text(own.source()));
        state.deck_file = self.own.as_ref().and_then(|own| own.file.as_deref()).map(text);
    }

    pub fn go_to(&mut self, step: Step) {
        self.turn_to(Book::Lesson(step.lesson), step.number);
    }

    pub fn go_to_slide(&mut self, place: usize) {
        self.turn_to(Book::Own, place);
    }

    /// A link to what is in view, and the slide that an embed would show.
    pub fn shared(&self) -> (Link, Option<Slide>) {
        let link = match (self.book, &self.own) {
            (Book::Lesson(lesson), _) => Link::Lesson(Step::near(lesson, self.place)),
            (Book::Own, own) => {
                Link::Deck { deck: own.as_ref().map_or_else(Deck::blank, |own| own.deck.clone()), slide: self.place }
            }
        };
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Slide(slide) if slide.target().is_none() => (link, Some(slide.clone())),
            _ => (link, None),
        }
    }

    pub(super) fn turn_to(&mut self, book: Book, place: usize) {
        self.book = book;
        self.place = place.min(self.count().saturating_sub(1));
        self.editor.take_if(|_| book != Book::Own);
    }

    pub(super) fn count(&self) -> usize {
        match self.book {
            Book::Lesson(lesson) => STEP_COUNTS[lesson],
            Book::Own => self.own.as_ref().map_or(0, |own| own.deck.entries.len()),
        }
    }

    /// The step before or after this one. The lessons run on into one another.
    pub(super) fn neighbor(&self, by: isize) -> Option<(Book, usize)> {
        let Book::Lesson(lesson) = self.book else {
            return self
                .place
                .checked_add_signed(by)
                .filter(|&place| place < self.count())
                .map(|place| (Book::Own, place));
        };
        let here = Step::all().position(|step| step == Step { lesson, number: self.place })?;
        Step::all().nth(here.checked_add_signed(by)?).map(|step| (Book::Lesson(step.lesson), step.number))
    }

    /// For files that are made of what is in view.
    pub fn file_stem(&self) -> String {
        match self.book {
            Book::Lesson(EXERCISES) => format!("exercise-{}", self.place + 1),
            Book::Lesson(lesson) => format!("lesson-{}-{}", lesson + 1, self.place + 1),
            Book::Own => format!("slide-{}", self.place + 1),
        }
    }

    pub fn own_in_view(&self) -> Option<&OwnDeck> {
        self.own.as_ref().filter(|_| self.book == Book::Own)
    }

    /// Says what became of a deck that was not saved. One whose draft can't be written stays open instead.
    pub fn open(&mut self, deck: Deck, path: Option<&Path>) -> Result<Option<&'static str>> {
        // A link is often opened twice.
        if path.is_none() && self.own.as_ref().is_some_and(|own| own.deck == deck) {
            self.turn_to(Book::Own, 0);
            return Ok(None);
        }
        let opened = OwnDeck::new(deck, path, &self.drafts);
        let mut unsaved = self.own.as_mut().filter(|own| !own.is_saved() && own.deck != Deck::blank());
        unsaved.iter_mut().try_for_each(|own| own.keep_draft())?;
        let is_reopened = unsaved.as_ref().map(|own| own.source() == opened.source());
        if is_reopened != Some(true) {
            self.own = Some(opened);
        }
        self.editor = None;
        self.turn_to(Book::Own, 0);
        Ok((is_reopened == Some(false)).then_some("The deck before was not saved. The list of lessons still has it."))
    }

    /// Goes on to edit it.
    pub fn add_slide(&mut self, slide: Slide) -> Result<()> {
        let blank = || OwnDeck::new(Deck::blank(), None, &self.drafts);
        let deck = &mut self.own.get_or_insert_with(blank).deck;
        let place = deck.entries.len();
        deck.entries.push(Entry::Slide(Slide { title: format!("Slide {}", place + 1), ..slide }.into()));
        deck.check_size().inspect_err(|_| _ = deck.entries.pop())?;
        self.turn_to(Book::Own, place);
        self.editor = Some(Editor::default());
        Ok(())
    }

    /// The slide in view keeps its words, and the controls that the new scene has too.
    pub fn retake_slide(&mut self, new: Slide) -> Result<()> {
        let Some(deck) = self.own.as_mut().map(|own| &mut own.deck) else { return Ok(()) };
        let before = deck.clone();
        if let Some(Entry::Slide(slide)) = deck.entries.get_mut(self.place) {
            slide.controls.retain(|key| Slide::control_for(&new.scene, key).is_ok());
            slide.scene = new.scene;
            slide.beside = new.beside;
            slide.overlays = new.overlays;
        }
        deck.check_size().inspect_err(|_| *deck = before)
    }

    fn player_in_view(&mut self) -> Option<&mut Player> {
        self.player.as_mut().filter(|_| matches!(content(self.own.as_ref(), self.book, self.place), Content::Slide(_)))
    }

    pub fn toggle_play(&mut self) {
        self.player_in_view().into_iter().for_each(Player::toggle_play);
    }

    /// Says whether the scene is an answer to the exercise in view, which then shows it.
    pub fn take_answer(&mut self, scene: &Scene) -> bool {
        self.player_in_view().is_some_and(|player| player.take_answer(scene))
    }

    pub fn shows_exercise(&self) -> bool {
        matches!(content(self.own.as_ref(), self.book, self.place), Content::Slide(slide) if slide.target().is_some())
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.player.as_mut()?.viewer.take_failure()
    }

    pub fn hand_over(&self) -> Option<HandedOver> {
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Drawn(step) => Some(self.drawn[step.lesson].hand_over(step.number)),
            Content::Slide(_) => self.player.as_ref().map(Player::hand_over),
            Content::Nothing => None,
        }
    }

    pub(super) fn scene_in_view(&self) -> Option<Scene> {
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Drawn(step) if !self.drawn[step.lesson].is_a_scene(step.number) => None,
            _ => self.hand_over().map(|handed| handed.scene),
        }
    }

    pub(super) fn lesson_title(&self, lesson: usize) -> &str {
        lesson_deck(lesson).map_or_else(|| self.drawn[lesson].title(), |deck| &deck.title)
    }

    pub(super) fn step_title(&self, step: Step) -> String {
        let title = match content_of_step(step) {
            Content::Slide(slide) => &slide.title,
            _ => self.drawn[step.lesson].steps()[step.number].title,
        };
        format!("{step}  {title}")
    }

    pub(super) fn perform(&mut self, wanted: Move) {
        match wanted {
            Move::By(by) => self.neighbor(by).into_iter().for_each(|(book, place)| self.turn_to(book, place)),
            Move::To(book) => self.turn_to(book, 0),
            Move::Reset => match content(self.own.as_ref(), self.book, self.place) {
                Content::Drawn(step) => self.drawn[step.lesson] = drawn_lesson(step.lesson),
                _ => self.player.iter_mut().for_each(Player::reset),
            },
            Move::ToggleCode => self.shows_code ^= true,
            Move::ToggleEditor => self.editor = self.editor.is_none().then(Editor::default),
        }
    }
}
