//! The `noisefield` program.

fn main() -> std::process::ExitCode {
    noisefield::run_command_line()
}
