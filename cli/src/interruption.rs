//! Ctrl-C, which must leave no half-written file behind.

/// If that cannot be arranged, Ctrl-C is as a kill is, which loses nothing either.
#[cfg(unix)]
pub(crate) fn tidy_up_when_stopped() {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            lumpkit_dispatch::abandon_writes();
            // To die of the signal tells a shell's loop to stop too.
            let _ = emulate_default_handler(signal);
        }
    });
}

/// If that cannot be arranged, Ctrl-C is as a kill is, which loses nothing either.
#[cfg(windows)]
pub(crate) fn tidy_up_when_stopped() {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    let _ = ctrlc::set_handler(|| {
        lumpkit_dispatch::abandon_writes();
        std::process::exit(STATUS_CONTROL_C_EXIT.cast_signed());
    });
}
