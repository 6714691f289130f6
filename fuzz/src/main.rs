//! Feeds the parser that `PARSER` names. `scripts/fuzz` runs it.
#![no_main]

use std::sync::LazyLock;

static PARSER: LazyLock<String> = LazyLock::new(|| std::env::var("PARSER").expect("PARSER is set"));

libfuzzer_sys::fuzz_target!(|text: &str| noisefield::bench_internals::parse(&PARSER, text));
