//! The `lumpkit` command, with the built-in formats.

// With many small lumps, a quarter of the time went to the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    lumpkit::run(lumpkit::registry())
}
