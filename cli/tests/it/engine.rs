//! Plays archives in a real engine, through `play.py` or `play.zs` in `tests/engine`.
//!
//! Tests that use it need `LUMPKIT_PYTHON` and `DOOMWADDIR`, so they are `#[ignore]`d.

use std::{
    env,
    fs::{self, File},
    panic::catch_unwind,
    path::{Path, PathBuf},
    process::Command,
};

use lumpkit_core::Lump;
use serde::{Deserialize, Serialize};

use crate::gzdoom;

/// Console commands, then buttons held for some tics.
#[derive(Serialize, Debug, Clone)]
pub(crate) struct Step {
    commands: Vec<String>,
    buttons: Vec<&'static str>,
    tics: u32,
    is_filmed: bool,
}

impl Step {
    /// The buttons are `forward`, `back`, `left`, `right`, `use` and `attack`.
    pub(crate) fn hold(buttons: &[&'static str], tics: u32) -> Self {
        Self { commands: Vec::new(), buttons: buttons.into(), tics, is_filmed: true }
    }

    pub(crate) fn wait(tics: u32) -> Self {
        Self::hold(&[], tics)
    }

    /// Takes no frame, which is much quicker in a large map.
    pub(crate) fn unfilmed(self) -> Self {
        Self { is_filmed: false, ..self }
    }

    /// Gives a console command first.
    pub(crate) fn after(mut self, command: impl Into<String>) -> Self {
        self.commands.push(command.into());
        self
    }
}

/// One visit to a map.
#[derive(Serialize, Debug, Clone)]
pub(crate) struct Scene {
    pub(crate) map: String,
    pub(crate) steps: Vec<Step>,
}

impl Scene {
    pub(crate) fn new(map: impl ToString, steps: impl IntoIterator<Item = Step>) -> Self {
        Self { map: map.to_string(), steps: steps.into_iter().collect() }
    }

    /// A walk that is always the same, by a player who cannot die and often shoots and uses.
    pub(crate) fn walk(map: impl ToString, steps: u32) -> Self {
        let step = |number: u32| {
            let buttons: &[_] = match number.wrapping_mul(0x9E37_79B9) >> 29 {
                0 => &["left"],
                1 => &["right", "forward"],
                2 => &["attack", "forward"],
                3 | 4 => &["use", "forward"],
                _ => &["forward"],
            };
            Step::hold(buttons, 10)
        };
        Self::new(map, [Step::wait(1).after("god")].into_iter().chain((1..steps).map(step)))
    }
}

/// The world after a step. The lists are empty unless the engine is [`Engine::detailed`].
#[derive(Deserialize, Debug, Clone, Default, PartialEq)]
pub(crate) struct Frame {
    /// A checksum of every floor and ceiling height.
    pub(crate) sectors_sum: u32,
    /// How many sectors have had other heights, in any frame so far, than in the first.
    pub(crate) sectors_moved: usize,
    /// A checksum of every actor's place and angle.
    pub(crate) actors_sum: u32,
    /// A checksum of what the player sees.
    pub(crate) screen_sum: u32,
    pub(crate) health: f64,
    pub(crate) floors: Vec<f64>,
    pub(crate) ceilings: Vec<f64>,
    pub(crate) actors: Vec<Actor>,
}

#[derive(Deserialize, Debug, Clone, PartialEq)]
pub(crate) struct Actor {
    pub(crate) name: String,
    pub(crate) x: f64,
    pub(crate) y: f64,
    pub(crate) z: f64,
}

/// A frame for each filmed step of a scene, until the level ends or the player dies.
pub(crate) type Film = Vec<Frame>;

/// ZDoom 2.8 or GZDoom, and the files that it loads.
#[derive(Debug, Clone)]
pub(crate) struct Engine {
    iwad: PathBuf,
    files: Vec<PathBuf>,
    detailed: bool,
    is_gzdoom: bool,
}

impl Engine {
    pub(crate) fn new(iwad: impl Into<PathBuf>) -> Self {
        Self { iwad: iwad.into(), files: Vec::new(), detailed: false, is_gzdoom: false }
    }

    /// Freedoom Phase 2 with an archive on top.
    pub(crate) fn with_file(path: impl Into<PathBuf>) -> Self {
        Self::new(lumpkit_testkit::iwad("freedoom2.wad")).and_file(path)
    }

    pub(crate) fn and_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.files.push(path.into());
        self
    }

    /// Makes frames list every sector and actor.
    pub(crate) fn detailed(self) -> Self {
        Self { detailed: true, ..self }
    }

    /// Plays in GZDoom if `is_gzdoom`. Its frames have no screen, and its scenes must not end
    /// their levels. It also has the commands `save`, `load`, `changemap MAP` and `killat X Y`.
    pub(crate) fn gzdoom(self, is_gzdoom: bool) -> Self {
        Self { is_gzdoom, ..self }
    }

    /// Plays the scenes in one run, and gives a film of each that has at least one frame. It
    /// panics, with the engine's log, if the engine stops.
    pub(crate) fn play(&self, scenes: &[Scene]) -> Vec<Film> {
        self.play_with_log(scenes).0
    }

    /// As [`play`](Self::play), with all that the engine printed.
    pub(crate) fn play_with_log(&self, scenes: &[Scene]) -> (Vec<Film>, String) {
        let (films, log) =
            if self.is_gzdoom { self.play_in_gzdoom(scenes) } else { self.play_in_vizdoom(scenes) };
        assert_all_filmed(scenes, &films);
        (films, log)
    }

    fn play_in_gzdoom(&self, scenes: &[Scene]) -> (Vec<Film>, String) {
        let mut script = String::new();
        for Scene { map, steps } in scenes {
            script += &format!("scene {map}\n");
            for Step { commands, buttons, tics, is_filmed } in steps {
                let commands: String = commands.iter().map(|it| format!("|{it}")).collect();
                script += &format!("step|{tics}|{is_filmed}|{}{commands}\n", buttons.join(" "));
            }
        }
        let mut probe = vec![
            Lump::new("zscript.probe", include_str!("../engine/play.zs")),
            Lump::new("mapinfo.probe", "gameinfo { addeventhandlers = \"Director\" }"),
            Lump::new("probe/scenes", script.into_bytes()),
        ];
        probe.extend(self.detailed.then(|| Lump::new("probe/detailed", "yes")));
        let (mut films, mut log) = (Vec::<Film>::new(), String::new());
        for line in gzdoom::run(&self.iwad, &self.files, probe, &["+map", &scenes[0].map]) {
            match line.strip_prefix("FRAME ") {
                Some(frame) => films.last_mut().unwrap().push(serde_json::from_str(frame).unwrap()),
                None if line == "SCENE" => films.push(Film::new()),
                None => log += &format!("{line}\n"),
            }
        }
        assert!(!log.contains("UNKNOWN COMMAND") && !log.contains("Script "), "{log}");
        (films, log)
    }

    fn play_in_vizdoom(&self, scenes: &[Scene]) -> (Vec<Film>, String) {
        let scratch = tempfile::tempdir().unwrap();
        let at = |name: &str| scratch.path().join(name);
        // The engine's arguments are split at spaces, which the folders above might hold.
        let copy = |(number, file): (usize, &PathBuf)| {
            let name = format!("{number}.{}", file.extension().unwrap().display());
            fs::copy(file, at(&name)).unwrap();
            name
        };
        let files: Vec<_> = self.files.iter().enumerate().map(copy).collect();
        let job = serde_json::json!({
            "iwad": fs::canonicalize(&self.iwad).unwrap(),
            "files": files,
            "detailed": self.detailed,
            "scenes": scenes,
        });
        fs::write(at("job.json"), job.to_string()).unwrap();
        let log = File::create(at("log")).unwrap();
        let status = Command::new(lumpkit_testkit::python())
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine/play.py"))
            .current_dir(&scratch)
            .stdin(File::open(at("job.json")).unwrap())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .status()
            .unwrap();
        let log = String::from_utf8_lossy(&fs::read(at("log")).unwrap()).into_owned();
        assert!(status.success(), "the engine stopped:\n{log}");
        (serde_json::from_slice(&fs::read(at("films.json")).unwrap()).unwrap(), log)
    }

    /// Asserts that the engine starts, and that the player gets somewhere in a map.
    pub(crate) fn assert_plays(&self, map: &str) {
        let film = self.play(&[Scene::walk(map, 10)]).remove(0);
        assert_eq!(film.len(), 10, "{map} ended early");
        assert_ne!(film[0].actors_sum, film[9].actors_sum, "nothing moved in {map}");
    }

    /// The maps that play otherwise in another engine, each with the first step that differs.
    pub(crate) fn differences(&self, other: &Self, scenes: &[Scene]) -> Vec<String> {
        compare(scenes, &self.play(scenes), &other.play(scenes))
    }
}

/// What a sweep plays: one item of every `one_in` in a row, and the same on every run. With
/// `LUMPKIT_EXHAUSTIVE=1` it is all of them.
pub(crate) fn sample<T: Copy>(items: impl IntoIterator<Item = T>, one_in: usize) -> Vec<T> {
    let is_exhaustive = env::var_os("LUMPKIT_EXHAUSTIVE").is_some_and(|value| value == "1");
    let items = Vec::from_iter(items);
    assert!(!items.is_empty(), "there is nothing to sweep");
    // A fixed stride would keep in step with the low bits of a line type, which are its trigger.
    let pick =
        |(run, seed): (&[T], u32)| run[(seed.wrapping_mul(0x9E37_79B9) >> 16) as usize % run.len()];
    items.chunks(if is_exhaustive { 1 } else { one_in }).zip(1993..).map(pick).collect()
}

/// Without this, two runs that recorded nothing would be alike.
fn assert_all_filmed(scenes: &[Scene], films: &[Film]) {
    assert!(!scenes.is_empty(), "there are no scenes");
    assert_eq!(films.len(), scenes.len(), "each scene needs one film");
    for (scene, film) in scenes.iter().zip(films) {
        assert!(!film.is_empty(), "the film of {} is empty", scene.map);
    }
}

/// The scenes whose films differ, each with the first step that does. It panics if a film is
/// missing or empty.
pub(crate) fn compare(scenes: &[Scene], ours: &[Film], theirs: &[Film]) -> Vec<String> {
    assert_all_filmed(scenes, ours);
    assert_all_filmed(scenes, theirs);
    let difference = |(scene, (ours, theirs)): (&Scene, (&Film, &Film))| {
        let step =
            (0..ours.len().max(theirs.len())).find(|&step| ours.get(step) != theirs.get(step))?;
        Some(format!("{} at step {step}: {:?}, {:?}", scene.map, ours.get(step), theirs.get(step)))
    };
    scenes.iter().zip(ours.iter().zip(theirs)).filter_map(difference).collect()
}

#[test]
fn a_comparison_needs_a_film_of_every_scene() {
    let frame = |health| Frame { health, ..Frame::default() };
    let film = || vec![frame(100.0), frame(90.0)];
    let scenes = ["MAP01", "MAP02"].map(|map| Scene::walk(map, 2));
    let whole = [film(), film()];
    assert_eq!(compare(&scenes, &whole, &whole), [""; 0]);
    for other in [vec![frame(100.0)], vec![frame(100.0), frame(80.0)]] {
        let found = compare(&scenes, &whole, &[film(), other]);
        assert!(matches!(&found[..], [only] if only.starts_with("MAP02 at step 1")), "{found:?}");
    }

    let is_refused = |scenes, ours, theirs| catch_unwind(|| compare(scenes, ours, theirs)).is_err();
    assert!(is_refused(&[], &[], &[]));
    let broken = [vec![], vec![film()], vec![film(); 3], vec![film(), vec![]], vec![vec![]; 2]];
    for films in &broken {
        assert!(is_refused(&scenes, films, films), "{films:?}");
        assert!(is_refused(&scenes, films, &whole) && is_refused(&scenes, &whole, films));
    }
}

#[test]
#[ignore = "needs the engine"]
fn the_demo_archive_plays_and_is_not_the_map_beneath_it() {
    let demo = Engine::with_file(lumpkit_testkit::testdata("demo.wad"));
    demo.assert_plays("MAP01");
    let scenes = [Scene::walk("MAP01", 10), Scene::walk("MAP02", 10)];
    let differences = demo.differences(&Engine::new(&demo.iwad), &scenes);
    assert!(matches!(&differences[..], [only] if only.starts_with("MAP01")), "{differences:?}");
}
