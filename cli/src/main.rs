//! The `lumpkit` command, with the built-in formats.

fn main() -> std::process::ExitCode {
    lumpkit::run(lumpkit::registry())
}
