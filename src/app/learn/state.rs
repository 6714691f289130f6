//! Where the Learn view is, and what it shows there.

use std::path::{Path, PathBuf};

use egui::{CentralPanel, Frame, Panel, Ui};

use super::{
    code_panel,
    editor::Editor,
    fades::Fades,
    figure::Figure,
    flow::NoiseToFlow,
    hashing::Hashing,
    lesson::{HandedOver, Lesson},
    navigation::{Book, Move, Navigation},
    octaves::Octaves,
    one_sample::OneSample,
    own_deck::OwnDeck,
    page::{self, Words},
    player::Player,
    randomness::Randomness,
    sphere::Sphere,
};
use crate::{
    app::{
        action::Action,
        saved_state::State,
        screen::{self, at_least_wide},
        theme,
        widgets::code_view::CodeView,
    },
    code::Language,
    deck::{DRAWN_LESSONS, Deck, EXERCISES, Entry, STEP_COUNTS, Slide, Step, lesson_deck},
    error::{Error, Result},
    jobs::Jobs,
    link::Link,
    platform::files,
    scene::Scene,
};

pub struct Learn {
    pub own: Option<OwnDeck>,
    /// The folder for decks that are not saved.
    drafts: PathBuf,
    book: Book,
    /// In that book, from 0.
    place: usize,
    editor: Option<Editor>,
    drawn: [Box<dyn Lesson>; DRAWN_LESSONS],
    player: Option<Player>,
    code: CodeView,
    shows_code: bool,
    last_field: Option<egui::Id>,
}

enum Content<'a> {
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

fn content(own: Option<&OwnDeck>, book: Book, place: usize) -> Content<'_> {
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

    fn turn_to(&mut self, book: Book, place: usize) {
        self.book = book;
        self.place = place.min(self.count().saturating_sub(1));
        self.editor.take_if(|_| book != Book::Own);
    }

    fn count(&self) -> usize {
        match self.book {
            Book::Lesson(lesson) => STEP_COUNTS[lesson],
            Book::Own => self.own.as_ref().map_or(0, |own| own.deck.entries.len()),
        }
    }

    /// The step before or after this one. The lessons run on into one another.
    fn neighbor(&self, by: isize) -> Option<(Book, usize)> {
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

    fn scene_in_view(&self) -> Option<Scene> {
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Drawn(step) if !self.drawn[step.lesson].is_a_scene(step.number) => None,
            _ => self.hand_over().map(|handed| handed.scene),
        }
    }

    fn lesson_title(&self, lesson: usize) -> &str {
        lesson_deck(lesson).map_or_else(|| self.drawn[lesson].title(), |deck| &deck.title)
    }

    fn step_title(&self, step: Step) -> String {
        let title = match content_of_step(step) {
            Content::Slide(slide) => &slide.title,
            _ => self.drawn[step.lesson].steps()[step.number].title,
        };
        format!("{step}  {title}")
    }

    fn perform(&mut self, wanted: Move) {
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

    pub fn show(&mut self, ui: &mut Ui, jobs: &Jobs, is_presenting: bool) -> Vec<Action> {
        // Undo may have taken the slide away.
        self.turn_to(self.book, self.place);
        self.editor.take_if(|_| is_presenting);
        // A large window gets larger type, and not only a larger figure.
        let scale = (ui.available_width() / 1100.0).min(ui.available_height() / 620.0).clamp(1.0, 1.6);
        let visuals = ui.visuals().clone();
        let navigation = Navigation {
            book: self.book,
            lessons: (0..STEP_COUNTS.len()).map(|lesson| self.lesson_title(lesson).to_owned()).collect(),
            own: self.own.as_ref().map(|own| (own.deck.title.clone(), own.source().to_owned())),
            drafts: self.drafts.clone(),
            place: self.place,
            count: self.count(),
            has_neighbors: [-1, 1].map(|by| self.neighbor(by).is_some()),
            is_editing: self.editor.is_some(),
            shows_code: self.shows_code,
            is_presenting,
        };
        let mut asked = Panel::bottom("steps")
            .frame(theme::panel(&visuals, 16, 8))
            .show(ui, |ui| at_least_wide(ui, "steps", 700.0, |ui| navigation.bar(ui)))
            .inner;
        asked.moves.drain(..).for_each(|wanted| self.perform(wanted));

        let width = (380.0 * scale).min(0.44 * ui.available_width()).max(352.0).round();
        screen::side_panel(ui, "lesson", width).frame(theme::panel(&visuals, 16, 12)).show(ui, |ui| {
            navigation.books(ui, scale, &mut asked);
            asked.moves.drain(..).for_each(|wanted| self.perform(wanted));
            asked.actions.extend(self.text(ui, scale, jobs));
        });
        if self.shows_code {
            let scene = self.scene_in_view();
            asked.actions.extend(code_panel::show(ui, &mut self.code, scene.as_ref(), scale, jobs));
        }
        let figure = ui.available_rect_before_wrap();
        self.figure(ui, scale, jobs);
        asked.actions.extend(asked.wants_figure.then_some(Action::SaveFigure(figure.shrink(2.0))));

        // All that is typed into one field is one gesture.
        let field = ui.memory(egui::Memory::focused).filter(|_| ui.ctx().text_edit_focused());
        if std::mem::replace(&mut self.last_field, field) != field
            || field.is_none() && !ui.input(|input| input.pointer.any_down())
        {
            self.own.iter_mut().for_each(OwnDeck::end_gesture);
        }
        asked.actions
    }

    fn text(&mut self, ui: &mut Ui, scale: f32, jobs: &Jobs) -> Vec<Action> {
        if self.editor.is_some() {
            let steps: Vec<_> = Step::all().map(|step| (step, self.step_title(step))).collect();
            let editing = self.editor.as_mut().zip(self.own.as_mut());
            return editing.map(|(editor, own)| editor.show(ui, own, &mut self.place, &steps)).unwrap_or_default();
        }
        let id = (self.file_stem(), scale.to_bits());
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Drawn(Step { lesson, number }) => {
                let lesson = &mut self.drawn[lesson];
                let step = &lesson.steps()[number];
                let words =
                    Words { title: step.title, text: step.text, formula: &lesson.formula(number), task: step.task };
                page::show(ui, id, scale, &words, |ui| lesson.controls(ui, number));
                Vec::new()
            }
            Content::Slide(slide) => {
                let player = Player::loaded(&mut self.player, ui.ctx(), slide);
                let words =
                    Words { title: &slide.title, text: &slide.text, formula: &player.formula(jobs), task: &slide.task };
                page::show(ui, id, scale, &words, |ui| player.controls(ui, jobs))
            }
            Content::Nothing => {
                ui.weak("This deck has no slides. In the studio, choose File › Add as slide.");
                Vec::new()
            }
        }
    }

    fn figure(&mut self, ui: &mut Ui, scale: f32, jobs: &Jobs) {
        let page = Frame::new().fill(ui.visuals().extreme_bg_color).inner_margin(16);
        match content(self.own.as_ref(), self.book, self.place) {
            Content::Slide(slide) => Player::loaded(&mut self.player, ui.ctx(), slide).figure(ui, page, jobs),
            Content::Drawn(step) => {
                CentralPanel::default().frame(page).show(ui, |ui| {
                    let mut figure = Figure { rect: ui.available_rect_before_wrap(), ui, jobs, scale };
                    self.drawn[step.lesson].figure(&mut figure, step.number);
                });
            }
            Content::Nothing => _ = CentralPanel::default().frame(page).show(ui, |_| {}),
        }
    }
}
