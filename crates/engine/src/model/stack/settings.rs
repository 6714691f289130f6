//! The settings of one layer, which is an item of `[[layers]]`.

use super::{Blend, GulliesSettings};
use crate::{
    model::{noise::NoiseSettings, view::COORDINATE},
    values::{
        color::Palette,
        curve::Curve,
        media::{Image, Outline, TextSetting},
        param::{ANGLE, Item, NOISE_VALUE, Range, Rule, choice, range, table},
    },
};

pub const MAX_LAYERS: usize = 32;
/// The range of a position, as a fraction of the picture's width or height.
pub const POSITION: Range = range(-100.0, 100.0).slider(0.0, 1.0);
/// The range of a width or a height, in canvas units.
pub const SIZE: Range = range(0.01, 100_000.0).slider(10.0, 1000.0);
const PUSH: Range = range(-10_000.0, 10_000.0).slider(-200.0, 200.0);
const DRIFT: Range = range(-1000.0, 1000.0).slider(-1.0, 1.0);

choice! {
    /// The origin of a layer's values.
    Kind {
        Noise = "noise", "Noise";
        Below = "below", "All below";
        Ellipse = "ellipse", "Ellipse";
        Box = "box", "Box";
        Ramp = "ramp", "Ramp";
        Path = "path", "Drawing";
        Text = "text", "Text";
        Image = "image", "Image";
        Gullies = "gullies", "Gullies";
    }
}

choice! {
    /// The alignment of a text's lines.
    Align {
        Left = "left", "Left";
        Center = "center", "Center";
        Right = "right", "Right";
    }
}

choice! {
    /// The way in which an image or a drawing is placed on the canvas.
    Fit {
        Inside = "inside", "In a frame";
        Canvas = "canvas", "On the canvas";
    }
}

table! {
    /// One layer above the scene's own noise.
    Layer {
        "name" => name: String = String::new(), Rule::Name,
            "Name", "The layer's name, by which masks, flows and exports refer to it. They follow if you rename it.";
        "kind" => kind: Kind = Kind::Noise, Rule::Choice(Kind::CHOICES),
            "Kind", "Where the layer's values come from. All below is the result of the layers beneath it.";
        "blend" => blend: Blend = Blend::Add, Rule::Choice(Blend::CHOICES),
            "Blend",
            "How the layer joins those beneath it. Paint lays on color, and Light only brightens with it. With \
             None it only serves other layers, or a flow.";
        "amount" => amount: f64 = 1.0, Rule::Real(range(-16.0, 16.0).slider(0.0, 1.0)),
            "Amount", "How strongly the layer changes or covers those beneath it.";
        "hidden" => hidden: bool = false, Rule::Flag,
            "Hidden", "Leaves the layer out of the picture. Other layers can still use it.";
        "mask" => mask: String = String::new(), Rule::Name,
            "Mask", "The layer shows only where its mask is high. A mask is a lower layer, or a map such as the slope.";
        "mask_range" => mask_range: [f64; 2] = [-1.0, 1.0], Rule::Interval(NOISE_VALUE),
            "Mask range", "The mask's values at which this layer is off, and fully on.";
        "curve" => curve: Curve = Curve::default(), Rule::Curve,
            "Curve", "Reshapes the layer's values, by a smooth curve through these points.";
        "invert" => invert: bool = false, Rule::Flag,
            "Invert", "Swaps the layer's high and low values, after its curve.";
        "push" => push: String = String::new(), Rule::Name,
            "Pushed by", "The values of the chosen lower layer move this layer about.";
        "push_by" => push_by: [f64; 2] = [0.0; 2], Rule::Point([PUSH; 2]),
            "Push", "How far a push of 1 moves the layer, across and down, in thousandths of the picture's width.";
        "at" => at: [f64; 2] = [0.5; 2], Rule::Point([POSITION; 2]),
            "Middle", "The middle of a shape, text or image, as fractions of the picture's width and height.";
        "size" => size: [f64; 2] = [600.0, 400.0], Rule::Point([SIZE; 2]),
            "Size",
            "The layer's width and height, in thousandths of the picture's width. Drawings, text and images fit \
             inside.";
        "fit" => fit: Fit = Fit::Inside, Rule::Choice(Fit::CHOICES),
            "Placed",
            "On the canvas, an image covers it sample for sample, and a drawing's numbers are thousandths of its \
             width. The middle, the size and the angle are then ignored.";
        "angle" => angle: f64 = 0.0, Rule::Real(ANGLE),
            "Angle", "Turns the layer clockwise by this many degrees.";
        "soft" => soft: f64 = 0.0, Rule::Real(range(0.0, 100_000.0).slider(0.0, 400.0)),
            "Soft edge", "How wide the shape's edge fades, in thousandths of the picture's width.";
        "stroke" => stroke: f64 = 0.0, Rule::Real(range(0.0, 100_000.0).slider(0.0, 200.0)),
            "Line width",
            "Above 0, a drawing or a text is a line of this width, in thousandths of the picture's width, and is not \
             filled.";
        "text" => text: String = String::new(), Rule::Text,
            "Text", "The words of a text layer, on one line or several.";
        "align" => align: Align = Align::Center, Rule::Choice(Align::CHOICES),
            "Align", "How the lines of a text line up.";
        "leading" => leading: f64 = 1.1, Rule::Real(range(0.0, 10.0).slider(0.7, 2.0)),
            "Line spacing", "The distance from one line of text to the next, in heights of the font.";
        "font" => font: String = String::new(), Rule::Text,
            "Font",
            "The name of a text's font, by which it is found again when the text is edited. The scene draws from the \
             outlines alone.";
        "weight" => weight: f64 = TextSetting::REGULAR_WEIGHT, Rule::Real(range(1.0, 1000.0).slider(100.0, 900.0)),
            "Weight", "How bold a text is, if its font has several weights. 400 is regular, and 700 is bold.";
        "tracking" => tracking: f64 = 0.0, Rule::Real(range(-1.0, 10.0).slider(-0.1, 0.5)),
            "Letter spacing", "The space that is added between a text's letters, in heights of the font.";
        "path" => path: Outline = Outline::default(), Rule::Outline,
            "Path data", "A drawing's outline, or the outlines that a text was set in.";
        "path_stamp" => path_stamp: u32 = 0, Rule::Integer(range(0.0, u32::MAX as f64)),
            "Stamp", "Tells which text the path was set from, so that a changed text is set again. 0 keeps the path.";
        "image" => image: Image = Image::default(), Rule::Image,
            "Image", "The picture of an image layer. The scene holds the picture itself, and never a file's name.";
        "smooth" => smooth: bool = false, Rule::Flag,
            "Smooth", "Averages an image where it is drawn smaller than its own pixels, so that it shows no moiré.";
        "frequency" => frequency: f64 = 1.0, Rule::Real(range(0.001, 1000.0).slider(0.1, 32.0).logarithmic()),
            "Frequency", "How much finer this noise is than the scene's.";
        "offset" => offset: [f64; 2] = [0.0; 2], Rule::Point([COORDINATE; 2]),
            "Offset", "Reads this noise from another place.";
        "drift" => drift: [f64; 2] = [0.0; 2], Rule::Point([DRIFT; 2]),
            "Drift", "Moves this noise, in noise units a second. On a planet, x turns it about the axis.";
        "palette" => palette: Palette = Palette::builtin("gray"), Rule::Paint,
            "Palette",
            "The colors that the layer paints, from its low values to its high ones. They may be translucent.";
        "above" => above: bool = false, Rule::Flag,
            "Above", "Paints the layer over relief, lines, ice and ink, as clouds lie over land.";
    }
    keys layer_keys: ItemKey in "layers.";
    tables {
        noise: NoiseSettings,
        gullies: GulliesSettings,
    }
}

impl Item for Layer {
    const MAX_LENGTH: usize = MAX_LAYERS;
}

impl Kind {
    /// Returns whether a layer of this kind has a position, a size and an angle.
    pub fn lies_on_canvas(self) -> bool {
        match self {
            Self::Ellipse | Self::Box | Self::Ramp | Self::Path | Self::Text | Self::Image => true,
            Self::Noise | Self::Below | Self::Gullies => false,
        }
    }
}

impl Layer {
    /// Returns the number of bytes that the layer's image, in base64, and its path take in a scene file.
    pub fn stored_bytes(&self) -> usize {
        self.image.file().len() / 3 * 4 + self.path.data().len()
    }

    /// Returns whether the layer is placed by its middle, its size and its angle.
    pub fn has_frame(&self) -> bool {
        self.kind.lies_on_canvas() && !(self.fit == Fit::Canvas && matches!(self.kind, Kind::Image | Kind::Path))
    }

    pub fn drifts(&self) -> bool {
        self.kind == Kind::Noise && self.drift != [0.0; 2]
    }

    pub fn is_pushed(&self) -> bool {
        !self.push.is_empty() && self.push_by != [0.0; 2]
    }

    /// Returns whether the layer shows by itself, and not only through layers that name it.
    pub fn is_blended(&self) -> bool {
        !self.hidden && self.amount != 0.0 && self.blend != Blend::None
    }
}
