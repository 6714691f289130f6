//! The command `noisefield link`.

use clap::Args;
use noisefield_engine::{
    base::error::{Error, Result},
    deck::Step,
    link::{Link, Site},
};

use super::scene_args::SceneArgs;

#[derive(Args)]
pub struct Share {
    #[command(flatten)]
    source: SceneArgs,
    /// The address at which the browser build is served
    #[arg(long, value_name = "URL", value_parser = Site::parse)]
    base: Site,
    /// Link to a lesson from 1 to 12, a step such as 4.3, or the exercises
    #[arg(long, value_name = "N", value_parser = Step::parse_first, conflicts_with_all = ["SceneArgs", "embed"])]
    lesson: Option<Step>,
    /// Show only the picture and sliders for these keys, such as noise.seed,noise.octaves
    #[arg(long, value_name = "KEYS", value_delimiter = ',', num_args = 0..=1)]
    embed: Option<Vec<String>>,
    /// Show the picture of the scene or the deck alone
    #[arg(long, conflicts_with_all = ["lesson", "embed"])]
    show: bool,
}

impl Share {
    /// Returns the URL of the link that the arguments describe.
    pub fn address(&self) -> Result<String> {
        let link = match (self.lesson, self.source.deck()?, &self.embed) {
            (Some(step), ..) => Link::Lesson(step),
            (_, Some(_), Some(_)) => return Err(Error::invalid("--embed is for a scene, and this is a deck")),
            (_, Some(deck), None) if self.show => Link::Show(deck),
            (_, None, None) if self.show => Link::show(&self.source.load_checked()?),
            (_, Some(deck), None) => Link::Deck { deck, slide: 0 },
            (_, None, Some(keys)) => Link::embed(&self.source.load_checked()?, keys)?,
            (_, None, None) => {
                // As in the window, a file opens at rest on its picture, and a preset or a drawing plays.
                let scene = self.source.load_checked()?;
                Link::Scene { plays: self.source.scene.is_none() || scene.is_drawing(), scene: scene.into() }
            }
        };
        Ok(self.base.address_of(&link.fragment()?))
    }
}
