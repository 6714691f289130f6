//! The command line.

mod link;
pub mod points;
mod render;
mod sample;
mod scene_args;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::{
    Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};
use noisefield_engine::{
    base::error::{ErrorKind, Result},
    code::{CodeOptions, Language, listing},
    deck::Step,
    scene::Preset,
};

use scene_args::{SceneArgs, warn};

const EXAMPLES: &str = "\
Examples:
  noisefield                                   Open the window
  noisefield --lesson 4.3                      Open a lesson at a step
  noisefield week-3.toml                       Present a deck of slides
  noisefield --show week-3.toml                Show its pictures alone
  noisefield render week-3.toml -o film.mp4
  noisefield render --preset silk -o silk.png --size 3840x2160
  noisefield render silk.png -o other.png --set noise.seed=7
  noisefield render --preset terrain -o land.r16 --size 2017x2017
  noisefield render --preset earth -o earth.mp4 --frames 300
  noisefield render --preset marble --vary noise.seed=1..20 --sheet 5x4 --labels --size 320x180 -o seeds.png
  noisefield render --preset island --map coast -o coast.png
  noisefield render --image me=me.jpg --set layers.me.blend=mix -o me.png
  echo \"3.14 42 7\" | noisefield sample --set noise.octaves=1
  noisefield code --preset marble --to glsl --draw
  noisefield link --preset silk --base https://example.org/noisefield/
  noisefield scene --preset marble > marble.toml";

/// A Perlin noise studio: textures, flow fields and planets. With no command, opens the window.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    source: SceneArgs,
    /// Open a lesson from 1 to 12, a step such as 4.3, or the exercises
    #[arg(long, value_name = "N", value_parser = Step::parse_first)]
    lesson: Option<Step>,
    /// Show the picture of the scene or the deck alone, in full screen
    #[arg(long)]
    show: bool,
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
        source: SceneArgs,
        /// The language
        #[arg(long, value_name = "LANGUAGE", value_parser = languages(), ignore_case = true)]
        to: Language,
        /// Add the palette, and a few lines that draw the picture or step a flow's particles
        #[arg(long)]
        draw: bool,
        /// Start every global name with this, so that several noises can share a program
        #[arg(long, value_name = "NAME")]
        prefix: Option<String>,
        /// Make these keys uniforms or arguments, and not constants, such as noise.seed,noise.persistence
        #[arg(long, value_name = "KEY,KEY")]
        uniforms: Vec<String>,
    },
    /// Print a link that opens a scene, a deck or a lesson in the browser build
    Link(link::Share),
    /// Print the whole scene as TOML
    Scene(SceneArgs),
    /// List the built-in scenes
    Presets,
}

/// Returns the parser for `--to`, which takes a language's name or the extension of its files.
fn languages() -> impl TypedValueParser<Value = Language> {
    // A sketch for p5 has JavaScript's extension, which goes on meaning JavaScript.
    let value = |language: &Language| {
        PossibleValue::new(language.name()).aliases((*language != Language::P5).then_some(language.extension()))
    };
    PossibleValuesParser::new(Language::ALL.iter().map(value)).try_map(move |name| {
        Language::ALL.iter().copied().find(|language| value(language).matches(&name, true)).ok_or("no such language")
    })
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
        Some(Command::Code { source, to, draw, prefix, uniforms }) => {
            let (prefix, uniforms) = (prefix.unwrap_or_default(), uniforms.join(","));
            print(&listing(&source.load()?, &CodeOptions { language: to, draws: draw, prefix, uniforms })?)
        }
        Some(Command::Link(share)) => print(&format!("{}\n", share.address()?)),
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
fn open_window(Cli { source, lesson, show, .. }: &Cli) -> Result<()> {
    use crate::app::{self, Opening, Start};
    use noisefield_engine::link::Link;
    let lesson = lesson.map(Link::Lesson);
    let link = source.link();
    let file = if link.is_none() { source.scene.clone() } else { None };
    if let Some(link) = link
        && !source.has_changes()
    {
        let links = [link?].into_iter().chain(lesson).collect();
        return app::open_window(Start { links, is_picture_alone: *show, ..Start::default() });
    }
    let deck = source.deck()?.zip(file.clone());
    let names_a_scene = source.scene.is_some() || source.preset.is_some() || source.has_changes();
    let opening = if deck.is_none() && names_a_scene {
        let original = source.original()?;
        let scene = source.changed(original.clone(), |_| Ok(()))?;
        scene.check()?;
        Some(Opening { scene, original, file, preset: source.preset.clone() })
    } else {
        None
    };
    app::open_window(Start { opening, deck, links: lesson.into_iter().collect(), is_picture_alone: *show })
}

#[cfg(not(feature = "app"))]
fn open_window(_: &Cli) -> Result<()> {
    use noisefield_engine::base::error::Error;
    Err(Error::invalid("this noisefield was built without its window; --help lists the commands"))
}

fn print(text: &str) -> Result<()> {
    unless_pipe_closed(io::stdout().write_all(text.as_bytes()))
}

/// Passes on the result of a write, but ignores a broken pipe: a reader that stops early is no error.
fn unless_pipe_closed(outcome: io::Result<()>) -> Result<()> {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
