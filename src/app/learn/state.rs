//! The state of the Learn view: which step or slide is open, and the operations that change it.

use std::collections::HashMap;

use noisefield_engine::{
    base::error::Error,
    code::Language,
    deck::{Deck, EXERCISES, Entry, MOTION_LESSON, STEP_COUNTS, Slide, Step, lesson_deck},
    link::Link,
    scene::Scene,
};

use super::{
    autoplay::Autoplay,
    lessons::{
        fades::Fades,
        hashing::Hashing,
        lesson::{Handover, Lesson},
        motion::Motion,
        noise_to_flow::NoiseToFlow,
        octaves::Octaves,
        one_sample::OneSample,
        randomness::Randomness,
        sphere::Sphere,
    },
    navigation::{Chapter, NavCommand},
    own_decks::OwnDecks,
    slides::{editor::Editor, player::Player, user_deck::UserDeck},
};
use crate::app::{storage::saved_state::Answers, widgets::code_view::CodeView};

/// The state of the Learn view.
pub struct Learn {
    /// The deck that the user has opened or is writing.
    pub user_deck: Option<UserDeck>,
    /// The user's own deck, while a deck that came by a link has its place.
    pub(super) set_aside: Option<UserDeck>,
    pub(in crate::app) own_decks: OwnDecks,
    pub(super) answers: Answers,
    /// The lesson or deck in view.
    pub(super) chapter: Chapter,
    /// The index of the step or slide in view, within the chapter.
    pub(super) index: usize,
    /// The editor of the user's deck, while it is open.
    pub(super) editor: Option<Editor>,
    /// The lessons that draw their own figures, by their indices, each with the current state of its controls.
    pub(super) drawn_lessons: HashMap<usize, Box<dyn Lesson>>,
    pub(super) autoplay: Autoplay,
    /// The player of slides, which is created when the first slide is shown.
    pub(in crate::app) player: Option<Player>,
    pub(super) code_view: CodeView,
    /// Whether the code is shown, once the user has said so. Until then only a step's own sketch is.
    pub(super) shows_code: Option<bool>,
    /// The text field that had the keyboard focus in the previous frame.
    pub(super) last_focused_field: Option<egui::Id>,
}

/// A step of a lesson, as a list or a search shows it.
pub struct StepSummary {
    pub step: Step,
    /// The step's number, followed by its title.
    pub title: String,
    pub lesson_title: String,
    pub text: String,
}

/// The content at one index of a chapter.
pub(super) enum Content<'a> {
    /// A step of a lesson that draws its own figures.
    Drawn(Step),
    Slide(&'a Slide),
    /// No content, because the deck has no slides.
    Empty,
}

/// Creates the lesson with this index, if it is one that draws its own figures.
fn new_drawn_lesson(lesson: usize) -> Option<(usize, Box<dyn Lesson>)> {
    let drawn: Box<dyn Lesson> = match lesson {
        0 => Box::<Randomness>::default(),
        1 => Box::<OneSample>::default(),
        2 => Box::<Fades>::default(),
        3 => Box::<Octaves>::default(),
        4 => Box::<NoiseToFlow>::default(),
        5 => Box::<Sphere>::default(),
        6 => Box::<Hashing>::default(),
        MOTION_LESSON => Box::<Motion>::default(),
        _ => return None,
    };
    Some((lesson, drawn))
}

fn content_of(entry: Option<&Entry>) -> Content<'_> {
    match entry {
        Some(Entry::Step(step, _)) => content_of_step(*step),
        Some(Entry::Slide(slide)) => Content::Slide(slide),
        None => Content::Empty,
    }
}

fn content_of_step(step: Step) -> Content<'static> {
    lesson_deck(step.lesson).map_or(Content::Drawn(step), |deck| content_of(deck.entries.get(step.number)))
}

/// Looks up the content at an index of a chapter.
///
/// This is not a method of [`Learn`], so that callers can change its other fields while they hold the result.
pub(super) fn content(user_deck: Option<&UserDeck>, chapter: Chapter, index: usize) -> Content<'_> {
    match chapter {
        Chapter::Lesson(lesson) => content_of_step(Step::nearest(lesson, index)),
        Chapter::UserDeck => content_of(user_deck.and_then(|user_deck| user_deck.deck.entries.get(index))),
    }
}

impl Learn {
    pub fn new(answers: Answers) -> Self {
        Self {
            user_deck: None,
            set_aside: None,
            own_decks: OwnDecks::default(),
            answers,
            chapter: Chapter::Lesson(0),
            index: 0,
            editor: None,
            drawn_lessons: (0..EXERCISES).filter_map(new_drawn_lesson).collect(),
            autoplay: Autoplay::default(),
            player: None,
            code_view: CodeView::new(Language::JavaScript),
            shows_code: None,
            last_focused_field: None,
        }
    }

    pub fn go_to(&mut self, step: Step) {
        self.turn_to(Chapter::Lesson(step.lesson), step.number);
    }

    /// Shows the user's deck. If it is in view already, the slide stays.
    pub fn show_user_deck(&mut self) {
        if self.chapter != Chapter::UserDeck {
            self.go_to_slide(0);
        }
    }

    /// Goes to a slide of the user's deck.
    pub fn go_to_slide(&mut self, index: usize) {
        self.turn_to(Chapter::UserDeck, index);
    }

    /// Returns a link to the step or slide in view, and the slide that an embed would show, if it can be embedded.
    pub fn link_and_slide(&self) -> (Link, Option<Slide>) {
        let link = match (self.chapter, &self.user_deck) {
            (Chapter::Lesson(lesson), _) => Link::Lesson(Step::nearest(lesson, self.index)),
            (Chapter::UserDeck, user_deck) => Link::Deck {
                deck: user_deck.as_ref().map_or_else(Deck::blank, |user_deck| user_deck.deck.clone()),
                slide: self.index,
            },
        };
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Slide(slide) if slide.target().is_none() => (link, Some(slide.clone())),
            _ => (link, None),
        }
    }

    /// Goes to an index of a chapter, or to its last one if `index` is too large. Closes the editor on a lesson.
    pub(super) fn turn_to(&mut self, chapter: Chapter, index: usize) {
        self.autoplay.is_paused &= chapter == self.chapter;
        self.chapter = chapter;
        self.index = index.min(self.step_count().saturating_sub(1));
        if chapter != Chapter::UserDeck {
            self.editor = None;
        }
    }

    /// Returns the number of steps or slides in the chapter in view.
    pub(super) fn step_count(&self) -> usize {
        match self.chapter {
            Chapter::Lesson(lesson) => STEP_COUNTS[lesson],
            Chapter::UserDeck => self.user_deck.as_ref().map_or(0, |user_deck| user_deck.deck.entries.len()),
        }
    }

    /// Returns the chapter and index that lie `offset` steps from the current ones, if there is such a step.
    ///
    /// The last step of a lesson is followed by the first step of the next lesson, and a deck that plays by itself
    /// repeats.
    pub(super) fn neighbor(&self, offset: isize) -> Option<(Chapter, usize)> {
        let Chapter::Lesson(lesson) = self.chapter else {
            if self.plays_by_itself() {
                let index = (self.index as isize + offset).rem_euclid(self.step_count() as isize);
                return Some((Chapter::UserDeck, index as usize));
            }
            return self
                .index
                .checked_add_signed(offset)
                .filter(|&index| index < self.step_count())
                .map(|index| (Chapter::UserDeck, index));
        };
        let current = Step::all().position(|step| step == Step { lesson, number: self.index })?;
        Step::all().nth(current.checked_add_signed(offset)?).map(|step| (Chapter::Lesson(step.lesson), step.number))
    }

    /// Returns a name such as `lesson-4-3`, for files that are made from the step or slide in view.
    pub fn file_stem(&self) -> String {
        match self.chapter {
            Chapter::Lesson(EXERCISES) => format!("exercise-{}", self.index + 1),
            Chapter::Lesson(lesson) => format!("lesson-{}-{}", lesson + 1, self.index + 1),
            Chapter::UserDeck => format!("slide-{}", self.index + 1),
        }
    }

    /// Returns the user's deck, if it is the chapter in view.
    pub fn user_deck_in_view(&self) -> Option<&UserDeck> {
        if self.chapter == Chapter::UserDeck { self.user_deck.as_ref() } else { None }
    }

    /// Returns the player, if a slide is in view.
    pub(super) fn player_in_view(&mut self) -> Option<&mut Player> {
        let shows_slide = matches!(content(self.user_deck.as_ref(), self.chapter, self.index), Content::Slide(_));
        if shows_slide { self.player.as_mut() } else { None }
    }

    /// Plays or pauses the picture in view, and with it a deck that plays by itself.
    pub fn toggle_play(&mut self) {
        let deck_plays = self.plays_by_itself().then_some(self.autoplay.is_paused);
        self.autoplay.is_paused = deck_plays == Some(false);
        if let Content::Drawn(step) = content(self.user_deck.as_ref(), self.chapter, self.index) {
            self.drawn_lessons.entry(step.lesson).and_modify(|lesson| lesson.toggle_play());
        }
        match (self.player_in_view(), deck_plays) {
            (Some(player), Some(plays)) => player.document.is_playing = plays,
            (Some(player), None) => player.toggle_play(),
            (None, _) => {}
        }
    }

    /// Returns whether the chapter in view is a deck in which some slide has a stay.
    pub(super) fn plays_by_itself(&self) -> bool {
        self.user_deck_in_view()
            .is_some_and(|UserDeck { deck, .. }| (0..deck.entries.len()).any(|index| deck.stay_on(index).is_some()))
    }

    /// Returns the sketch of the step in view, if it has one of its own.
    pub(super) fn sketch(&self) -> Option<String> {
        let Content::Drawn(step) = content(self.user_deck.as_ref(), self.chapter, self.index) else { return None };
        self.drawn_lessons[&step.lesson].sketch(step.number)
    }

    /// Returns whether the code is shown. On a narrow screen a sketch waits to be asked for, as it would hide the figure.
    pub(super) fn shows_code(&self, is_narrow: bool) -> bool {
        self.shows_code.unwrap_or_else(|| !is_narrow && self.sketch().is_some())
    }

    /// Loads a scene as the answer to the exercise in view, if it is an answer to it. Returns whether it was loaded.
    pub fn take_answer(&mut self, scene: &Scene) -> bool {
        let Some(player) = self.player_in_view() else { return false };
        player.take_answer(scene)
    }

    pub fn shows_exercise(&self) -> bool {
        let in_view = content(self.user_deck.as_ref(), self.chapter, self.index);
        matches!(in_view, Content::Slide(slide) if slide.target().is_some())
    }

    /// Takes the error from rendering a slide's picture, if there was one.
    pub fn take_failure(&mut self) -> Option<Error> {
        self.player.as_mut()?.viewer.take_failure()
    }

    /// Returns the scene of the step or slide in view, for opening in the studio.
    pub fn hand_over(&self) -> Option<Handover> {
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Drawn(step) => Some(self.drawn_lessons[&step.lesson].hand_over(step.number)),
            Content::Slide(_) => self.player.as_ref().map(Player::hand_over),
            Content::Empty => None,
        }
    }

    /// Returns the scene whose code can be shown. Gives `None` if keys alone can't describe the picture in view.
    pub(super) fn scene_in_view(&self) -> Option<Scene> {
        match content(self.user_deck.as_ref(), self.chapter, self.index) {
            Content::Drawn(step) if !self.drawn_lessons[&step.lesson].is_plain_scene(step.number) => None,
            _ => self.hand_over().map(|handover| handover.scene),
        }
    }

    pub(super) fn lesson_title(&self, lesson: usize) -> &str {
        lesson_deck(lesson).map_or_else(|| self.drawn_lessons[&lesson].title(), |deck| &deck.title)
    }

    pub fn all_steps(&self) -> Vec<StepSummary> {
        let summary = |step: Step| {
            let (title, text) = if let Content::Slide(slide) = content_of_step(step) {
                (&*slide.title, &*slide.text)
            } else {
                let own = &self.drawn_lessons[&step.lesson].steps()[step.number];
                (own.title, own.text)
            };
            let lesson_title = self.lesson_title(step.lesson).into();
            StepSummary { step, title: format!("{step}  {title}"), lesson_title, text: text.into() }
        };
        Step::all().map(summary).collect()
    }

    pub(super) fn perform(&mut self, command: NavCommand) {
        match command {
            NavCommand::MoveBy(offset) => {
                if let Some((chapter, index)) = self.neighbor(offset) {
                    self.turn_to(chapter, index);
                }
            }
            NavCommand::OpenChapter(chapter) => self.turn_to(chapter, 0),
            NavCommand::Reset => {
                if let Content::Drawn(step) = content(self.user_deck.as_ref(), self.chapter, self.index) {
                    self.drawn_lessons.extend(new_drawn_lesson(step.lesson));
                } else if let Some(player) = &mut self.player {
                    player.reset();
                }
            }
            NavCommand::ShowCode(is_shown) => self.shows_code = Some(is_shown),
            NavCommand::ToggleEditor => {
                self.editor = if self.editor.is_some() { None } else { Some(Editor::default()) };
            }
        }
    }
}
