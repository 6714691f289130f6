//! The command line.

mod points;
mod render;
mod sample;

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use crate::{
    code::{CodeOptions, Language, listing},
    color::read_palette,
    deck::Step,
    error::{Error, ErrorKind, Result, excerpt},
    scene::{Preset, Scene},
};

const EXAMPLES: &str = "\
Examples:
  noisefield                                   Open the window
  noisefield --lesson 4.3                      Open a lesson at a step
  noisefield week-3.toml                       Present a deck of slides
  noisefield render --preset silk -o silk.png --size 3840x2160
  noisefield render silk.png -o other.png --set noise.seed=7
  noisefield render --preset terrain -o land.r16 --size 2017x2017
  noisefield render --preset earth -o earth.mp4 --frames 300
  noisefield render --preset marble --vary noise.seed=1..20 --sheet 5x4 --labels --size 320x180 -o seeds.png
  noisefield render --preset island --map coast -o coast.png
  noisefield render --image me=me.jpg --set layers.me.blend=mix -o me.png
  echo \"3.14 42 7\" | noisefield sample --set noise.octaves=1
  noisefield code --preset marble --to glsl --draw
  noisefield scene --preset marble > marble.toml";

/// A Perlin noise studio: textures, flow fields and planets. With no command, opens the window.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    source: Source,
    /// Open a lesson from 1 to 11, a step such as 4.3, or the exercises
    #[arg(long, value_name = "N", value_parser = |text: &str| Step::parse(text).map(|steps| steps[0]))]
    lesson: Option<Step>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a picture, a height map, an animation or a plot, with no display
    Render(Box<render::Render>),
    /// Read "x y [z]" from each line of input, and print the noise's value there
    Sample(sample::Sample),
    /// Print a function noisefield(x, y, z) that gives the scene's values, in another language
    Code {
        #[command(flatten)]
        source: Source,
        /// The language
        #[arg(long, value_name = "LANGUAGE", value_parser = languages(), ignore_case = true)]
        to: Language,
        /// Add the palette, and a few lines that draw the picture or step a flow's particles
        #[arg(long)]
        draw: bool,
    },
    /// Print the whole scene as TOML
    Scene(Source),
    /// List the built-in scenes
    Presets,
}

/// By their names, or by their files' extensions.
fn languages() -> impl TypedValueParser<Value = Language> {
    let value = |language: &Language| PossibleValue::new(language.name()).alias(language.extension());
    PossibleValuesParser::new(Language::ALL.iter().map(value)).try_map(move |name| {
        Language::ALL.iter().copied().find(|language| value(language).matches(&name, true)).ok_or("no such language")
    })
}

/// Where a scene comes from.
#[derive(Args)]
struct Source {
    /// A scene's .toml, or a .png that was exported from one; for the window, also a deck's .toml
    scene: Option<PathBuf>,
    /// Start from a built-in scene
    #[arg(long, value_name = "NAME", conflicts_with = "scene")]
    preset: Option<String>,
    /// Change one key, such as noise.seed=7; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Take the colors of a .gpl, .ggr, .pal, .hex or .txt file for the texture, the ink or the land
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// Copy a picture or an SVG drawing into a layer, which is added with the blend "none" if it is not there
    #[arg(long, value_name = "NAME=FILE")]
    image: Vec<String>,
    /// Set a text layer in a .ttf or .otf font
    #[arg(long, value_name = "NAME=FILE")]
    font: Vec<String>,
}

/// `usage` is the flag's, with an example.
fn split_at_equals<'a>(argument: &'a str, usage: &str) -> Result<(&'a str, &'a str)> {
    argument.split_once('=').ok_or_else(|| Error::invalid(format!("{usage}, not \"{}\"", excerpt(argument))))
}

impl Source {
    fn changes_it(&self) -> bool {
        self.palette.is_some() || [&self.set, &self.image, &self.font].iter().any(|flags| !flags.is_empty())
    }

    /// Before any key is changed.
    fn original(&self) -> Result<Scene> {
        match (&self.scene, &self.preset) {
            (Some(path), _) => Scene::open(path),
            (None, Some(name)) => Scene::preset(name),
            (None, None) => Ok(Scene::default()),
        }
    }

    fn load(&self) -> Result<Scene> {
        self.changed(self.original()?, |_| Ok(()))
    }

    /// A new image fills the canvas, so the canvas gets its shape first: from the keys, and then by `resize`.
    fn changed(&self, mut scene: Scene, resize: impl FnOnce(&mut Scene) -> Result<()>) -> Result<Scene> {
        let settings =
            self.set.iter().map(|setting| split_at_equals(setting, "--set takes KEY=VALUE, such as noise.seed=7"));
        let may_name_a_layer = |(key, _): &(&str, &str)| {
            ["layers.", "export.map"].iter().any(|start| key.trim().to_lowercase().starts_with(start))
        };
        let (later, first): (Vec<_>, Vec<_>) =
            settings.collect::<Result<Vec<_>>>()?.into_iter().partition(may_name_a_layer);
        first.into_iter().try_for_each(|(key, value)| scene.set(key, value))?;
        resize(&mut scene)?;
        for image in &self.image {
            let (layer, path) = split_at_equals(image, "--image takes NAME=FILE, such as photo=me.jpg")?;
            if let Some(note) = scene.set_image(layer, path)? {
                warn(&format!("{path}: {note}"));
            }
        }
        let earlier = scene.clone();
        later.into_iter().try_for_each(|(key, value)| scene.set(key, value))?;
        for font in &self.font {
            let (layer, path) = split_at_equals(font, "--font takes NAME=FILE, such as title=serif.ttf")?;
            scene.set_font(layer, path)?;
        }
        for name in scene.lost_fonts(&earlier) {
            warn(&format!(
                "{name} is now in our own typeface, because a scene holds no font; --font sets it in another"
            ));
        }
        if let Some(path) = &self.palette {
            scene
                .import_palette(scene.main_palette(), &read_palette(path)?)?
                .into_iter()
                .for_each(|change| warn(&change));
        }
        Ok(scene)
    }

    fn load_checked(&self) -> Result<Scene> {
        let scene = self.load()?;
        scene.check().map(|()| scene)
    }
}

/// Runs the `noisefield` program on this process's arguments.
#[must_use]
pub fn run_command_line() -> ExitCode {
    match run(Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            _ = writeln!(io::stderr(), "error: {error}");
            // 130 is what shells report for Ctrl-C.
            ExitCode::from(if error.kind() == ErrorKind::Cancelled { 130 } else { 1 })
        }
    }
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        Some(Command::Render(render)) => render.run(),
        Some(Command::Sample(sample)) => sample.run(),
        Some(Command::Code { source, to, draw }) => {
            print(&listing(&source.load()?, CodeOptions { language: to, draws: draw })?)
        }
        Some(Command::Scene(source)) => print(&source.load_checked()?.to_toml()),
        Some(Command::Presets) => {
            let lines: Vec<_> =
                Preset::ALL.iter().map(|preset| format!("{:<17}{}\n", preset.name, preset.description())).collect();
            print(&lines.concat())
        }
        None => open_window(&cli),
    }
}

#[cfg(feature = "app")]
fn open_window(Cli { source, lesson, .. }: &Cli) -> Result<()> {
    use crate::{
        app::{Opening, Start},
        deck::Deck,
    };
    let opening = || {
        let original = source.original()?;
        let scene = source.changed(original.clone(), |_| Ok(()))?;
        scene.check()?;
        Ok::<_, Error>(Opening { scene, original, file: source.scene.clone(), preset: source.preset.clone() })
    };
    let deck = source
        .scene
        .as_ref()
        .and_then(|path| Some(Deck::find_in(path).transpose()?.map(|deck| (deck, path.clone()))))
        .transpose()?;
    if deck.is_some() && source.changes_it() {
        return Err(Error::invalid(
            "a deck is presented as it is; --set, --palette, --image and --font are for a scene",
        ));
    }
    let opening = (deck.is_none() && (source.scene.is_some() || source.preset.is_some() || source.changes_it()))
        .then(opening)
        .transpose()?;
    crate::app::open_window(Start { opening, lesson: *lesson, deck })
}

#[cfg(not(feature = "app"))]
fn open_window(_: &Cli) -> Result<()> {
    Err(Error::invalid("this noisefield was built without its window; --help lists the commands"))
}

fn warn(warning: &str) {
    // After a hangup there is nobody to tell.
    _ = writeln!(io::stderr(), "warning: {warning}");
}

fn print(text: &str) -> Result<()> {
    unless_pipe_closed(io::stdout().write_all(text.as_bytes()))
}

/// A reader that has had enough is no error.
fn unless_pipe_closed(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
