//! The formats, and what each can hold.

use std::path::Path;

use crate::{
    error::{Error, Result},
    scene::{Map, Mode, Scene},
    text_file::extension,
};

/// An animation's encoder needs each frame whole.
const MAX_FRAME_PIXELS: usize = 4096 * 4096;
/// Viewers play GIF delays under two hundredths of a second at a tenth.
const MAX_GIF_FPS: u32 = 50;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    R16,
    Exr,
    Apng,
    Gif,
    Mp4,
    Svg,
    /// Numbered PNGs.
    Sequence,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png | Self::Sequence => "png",
            Self::R16 => "r16",
            Self::Exr => "exr",
            Self::Apng => "apng",
            Self::Gif => "gif",
            Self::Mp4 => "mp4",
            Self::Svg => "svg",
        }
    }

    pub fn of(path: &Path) -> Result<Self> {
        let known = [Self::Png, Self::R16, Self::Exr, Self::Apng, Self::Gif, Self::Mp4, Self::Svg];
        known.into_iter().find(|format| format.extension() == extension(path)).ok_or_else(|| {
            Error::invalid(format!("the name must end in one of .{}", known.map(Self::extension).join(", .")))
                .in_file(path)
        })
    }

    pub fn is_animated(self) -> bool {
        matches!(self, Self::Apng | Self::Gif | Self::Mp4 | Self::Sequence)
    }

    pub fn holds_only_heights(self) -> bool {
        matches!(self, Self::R16 | Self::Exr)
    }

    pub(super) fn animated(self) -> Result<Self> {
        match self {
            Self::Png => Ok(Self::Sequence),
            _ if self.is_animated() => Ok(self),
            _ => Err(Error::invalid(format!(
                ".{} holds one picture; frames go to .apng, .gif, .mp4 or numbered .png files",
                self.extension()
            ))),
        }
    }

    /// Refuses what makes no sense, and says what would work.
    pub(super) fn check(self, scene: &Scene) -> Result<()> {
        let name = self.extension();
        let map = scene.export.map;
        let size = scene.canvas.size();
        let is_flow = scene.mode == Mode::Flow;
        let is_video = matches!(self, Self::Apng | Self::Gif | Self::Mp4);
        let refusal = match self {
            Self::R16 | Self::Exr if map == Map::Normal => format!(".{name} holds only heights; a normal map goes to .png"),
            Self::Svg if !scene.is_lines() => {
                "an SVG holds a plotter's lines, which need mode = \"flow\" and flow.style = \"lines\"; this scene goes to .png".into()
            }
            _ if (is_video || self == Self::Svg) && map != Map::Color => {
                let others = if map == Map::Height { ", .r16 or .exr" } else { "" };
                format!(".{name} holds only colors; a {} map goes to .png{others}", map.name())
            }
            _ if self.is_animated() && !scene.moves() => {
                let key = if scene.mode == Mode::Planet { "view.loop to spin it" } else { "view.rate to make it change" };
                format!("nothing moves in this scene; set {key}, or export a still .png")
            }
            _ if is_video && (size.area() > MAX_FRAME_PIXELS || size.width.max(size.height) > 16_384) => {
                format!("a frame of .{name} can have as many pixels as 4096 by 4096, and 16384 a side; numbered .png files can have more")
            }
            Self::Gif | Self::Mp4 if is_flow && scene.export.transparent => {
                format!(".{name} can't hold translucent ink; use .apng or numbered .png files, or turn export.transparent off")
            }
            Self::Gif if scene.export.fps > MAX_GIF_FPS => format!("a GIF plays at most {MAX_GIF_FPS} frames a second; use fewer, or .apng or .mp4"),
            Self::Mp4 if size.width % 2 + size.height % 2 > 0 => {
                format!("an MP4's sides must be even, such as {}x{}", size.width.next_multiple_of(2), size.height.next_multiple_of(2))
            }
            _ => return Ok(()),
        };
        Err(Error::invalid(refusal))
    }
}
