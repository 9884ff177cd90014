//! The `caldera` program.

fn main() -> std::process::ExitCode {
    caldera::run()
}
