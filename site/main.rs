//! The program behind the page. The page and its workers all run it.

fn main() {
    noisefield::run_in_browser();
}
