//! The half of the `build` command that runs WadMerge scripts.

use std::{
    env,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use lumpkit_core::{Error, Finding, Result};
use lumpkit_dispatch::operation::{Call, Remark};
use lumpkit_wadmerge::{Script, Setting};

pub(crate) fn run(
    call: &mut Call<'_>,
    text: &[u8],
    folder: Option<PathBuf>,
    arguments: &[String],
) -> Result<()> {
    let script = Script::parse(text, arguments)?;
    let folder = folder.unwrap_or_else(|| folder_for(&script, call));
    let (limits, pending) = (*call.dispatcher().limits(), call.dispatcher().pending_files());
    let built = script.run(&Setting { folder: &folder, pending, time: time()?, limits })?;
    call.note(built.findings);
    if built.files.is_empty() {
        call.note([Finding::warning("it saves no WAD")]);
    }
    built.echoed.into_iter().for_each(|line| call.show(Remark::Line(line)));
    built.files.into_iter().for_each(|(path, data)| call.make_file(path, data));
    Ok(())
}

/// WadMerge takes paths from where it is run, and its manual says from the script's folder. So
/// that is used if the script's inputs are found only there.
fn folder_for(script: &Script, call: &Call<'_>) -> PathBuf {
    let current = call.resolve(Path::new(""));
    let has_inputs =
        |folder: &Path| script.inputs().any(|it| it.is_relative() && folder.join(it).exists());
    let own = call.input().path().and_then(Path::parent);
    own.filter(|own| !has_inputs(&current) && has_inputs(own)).map_or(current, Path::to_owned)
}

fn time() -> Result<SystemTime> {
    /// The end of the year 9999.
    const LATEST: u64 = 253_402_300_799;
    let Some(given) = env::var_os("SOURCE_DATE_EPOCH").filter(|it| !it.is_empty()) else {
        return Ok(SystemTime::now());
    };
    let seconds = given.to_string_lossy().trim().parse().ok().filter(|&it| it <= LATEST);
    let wrong = || Error::invalid("SOURCE_DATE_EPOCH is not a number of seconds since 1970");
    Ok(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.ok_or_else(wrong)?))
}
