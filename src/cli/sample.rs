//! `noisefield sample`.

use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};

use clap::Args;

use super::{Source, unless_pipe_closed};
use crate::{
    api::Sampler,
    error::{Error, Result, excerpt},
    planet::Place,
    scene::Mode,
    view::COORDINATE,
};

/// Far more than three numbers need, and a stop to input that has no line ends.
const LONGEST_LINE: u64 = 4096;

#[derive(Args)]
pub struct Sample {
    #[command(flatten)]
    source: Source,
    /// Read "longitude latitude" in degrees, and print the planet's height there
    #[arg(long)]
    lonlat: bool,
}

impl Sample {
    pub fn run(&self) -> Result<()> {
        let mut scene = self.source.load()?;
        if self.lonlat {
            scene.mode = Mode::Planet;
        }
        let sampler = Sampler::new(&scene)?;
        let mut input = BufReader::new(io::stdin().lock());
        let mut output = BufWriter::new(io::stdout().lock());
        let mut line = String::new();
        for number in 1u64.. {
            line.clear();
            let at_line = |error: Error| error.at(format_args!("line {number}"));
            match input.by_ref().take(LONGEST_LINE).read_line(&mut line).map_err(|error| at_line(error.into()))? as u64
            {
                0 => break,
                LONGEST_LINE => return Err(at_line(Error::invalid(format!("it is over {LONGEST_LINE} bytes long")))),
                _ => {}
            }
            let value = self.value(&sampler, line.trim_start_matches('\u{feff}').trim()).map_err(at_line)?;
            let written = value.map_or(Ok(()), |value| writeln!(output, "{}", value + 0.0));
            // Whoever types, or waits for each answer, gets it at once.
            let written = written.and_then(|()| if input.buffer().is_empty() { output.flush() } else { Ok(()) });
            if written.is_err() {
                return unless_pipe_closed(written);
            }
        }
        unless_pipe_closed(output.flush())
    }

    /// `None` for a line with nothing on it.
    fn value(&self, sampler: &Sampler, line: &str) -> Result<Option<f64>> {
        let expected = if self.lonlat { "\"longitude latitude\"" } else { "\"x y\" or \"x y z\"" };
        let refuse = |reason: &str| Error::invalid(format!("expected {expected}{reason}, not \"{}\"", excerpt(line)));
        if line.contains('\r') {
            return Err(Error::invalid("lines must end in LF or CRLF, and not in CR alone"));
        }
        // The strongest separator parts the fields. Spreadsheets leave empty ones at the end.
        let fields: Vec<&str> = match line.trim_end_matches([';', ',', ' ', '\t']) {
            "" => return Ok(None),
            filled if filled.contains(';') => filled.split(';').map(str::trim).collect(),
            filled if filled.contains(',') => filled.split(',').map(str::trim).collect(),
            filled if filled.contains('\t') && !filled.contains(' ') => filled.split('\t').collect(),
            filled => filled.split_whitespace().collect(),
        };
        let numbers: Option<Vec<f64>> = fields.iter().map(|field| field.trim_matches('"').parse().ok()).collect();
        let numbers = numbers
            .ok_or_else(|| refuse(" as numbers with decimal points, parted by spaces, tabs, commas or semicolons"))?;
        if !numbers.iter().all(|number| number.abs() <= COORDINATE.max) {
            return Err(refuse(&format!(", each {COORDINATE}")));
        }
        match numbers[..] {
            [_, lat] if self.lonlat && lat.abs() > 90.0 => Err(refuse(" with a latitude from -90 to 90")),
            [lon, lat] if self.lonlat => Ok(Some(sampler.at_place(Place::new(lon, lat)))),
            [x, y] => Ok(Some(sampler.at(x, y, sampler.z()))),
            [x, y, z] if !self.lonlat => Ok(Some(sampler.at(x, y, z))),
            _ => Err(refuse("")),
        }
    }
}
