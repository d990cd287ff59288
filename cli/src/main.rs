//! The `lumpkit` command, with the built-in formats.

// The system's allocator would take a quarter of the time of a job with many small lumps.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lumpkit::run(lumpkit::registry())
}
