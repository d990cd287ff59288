"""Plays maps in ZDoom, through the vizdoom package, and reports what happened.

Reads one job as JSON from standard input and writes ``films.json`` in the current folder: for
each scene of the job, one frame after each filmed step. The engine keeps its settings in the
current folder too, so run it in a scratch one. ``../it/engine.rs`` is the other half.
"""

import json
import os
import signal
import sys
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

import vizdoom

PATIENCE_SECONDS = 90
BUTTONS = {
    "forward": vizdoom.Button.MOVE_FORWARD,
    "back": vizdoom.Button.MOVE_BACKWARD,
    "left": vizdoom.Button.TURN_LEFT,
    "right": vizdoom.Button.TURN_RIGHT,
    "use": vizdoom.Button.USE,
    "attack": vizdoom.Button.ATTACK,
}


class Step(TypedDict):
    """Console commands, then buttons held for some tics."""

    commands: list[str]
    buttons: list[str]
    tics: int
    is_filmed: bool


class Scene(TypedDict):
    """One visit to a map."""

    map: str
    steps: list[Step]


class Job(TypedDict):
    """The files to load, and what to do in them."""

    iwad: str
    files: list[str]
    detailed: bool
    scenes: list[Scene]


class Actor(TypedDict):
    """Something in the world."""

    name: str
    x: float
    y: float
    z: float


class Frame(TypedDict):
    """The world after a step. The lists are empty unless the job is detailed."""

    sectors_sum: int
    sectors_moved: int
    actors_sum: int
    screen_sum: int
    health: float
    floors: list[float]
    ceilings: list[float]
    actors: list[Actor]


def start(job: Job) -> vizdoom.DoomGame:
    """Starts the engine with no window."""
    game = vizdoom.DoomGame()
    game.set_doom_game_path(job["iwad"])
    for file in job["files"]:
        game.add_game_args(f"-file {file}")
    game.set_doom_map(job["scenes"][0]["map"])
    game.set_doom_skill(3)
    game.set_window_visible(False)
    game.set_console_enabled(True)
    game.set_screen_resolution(vizdoom.ScreenResolution.RES_160X120)
    game.set_screen_format(vizdoom.ScreenFormat.DOOM_256_COLORS8)
    game.set_sectors_info_enabled(True)
    game.set_objects_info_enabled(True)
    game.set_available_buttons(list(BUTTONS.values()))
    game.init()
    return game


def checksum(value: object) -> int:
    """A number that changes when the value does."""
    return zlib.crc32(repr(value).encode())


class Movement:
    """Remembers which sectors have moved."""

    def __init__(self) -> None:
        self.first: list[tuple[float, float]] = []
        self.moved: set[int] = set()

    def count(self, floors: list[float], ceilings: list[float]) -> int:
        """Takes note of a frame's heights, and says how many sectors have moved so far."""
        heights = list(zip(floors, ceilings, strict=True))
        self.first = self.first or heights
        self.moved.update(
            index for index, now in enumerate(heights) if now != self.first[index]
        )
        return len(self.moved)


def capture(
    game: vizdoom.DoomGame,
    state: vizdoom.GameState,
    movement: Movement,
    *,
    detailed: bool,
) -> Frame:
    """Records the world as it is now."""
    sectors, objects = state.sectors, state.objects
    if not sectors or not objects:
        raise RuntimeError("the engine reports an empty world")
    floors = [sector.floor_height for sector in sectors]
    ceilings = [sector.ceiling_height for sector in sectors]
    places = [(it.position_x, it.position_y, it.position_z, it.angle) for it in objects]
    actors = [
        Actor(name=it.name, x=it.position_x, y=it.position_y, z=it.position_z)
        for it in (objects if detailed else [])
    ]
    return Frame(
        sectors_sum=checksum((floors, ceilings)),
        sectors_moved=movement.count(floors, ceilings),
        actors_sum=checksum(places),
        screen_sum=zlib.crc32(state.screen_buffer.tobytes()),
        health=game.get_game_variable(vizdoom.GameVariable.HEALTH),
        floors=floors if detailed else [],
        ceilings=ceilings if detailed else [],
        actors=actors,
    )


def play(game: vizdoom.DoomGame, scene: Scene, *, detailed: bool) -> list[Frame]:
    """Plays a scene. It ends early if the level ends or the player dies."""
    game.set_doom_map(scene["map"])
    game.set_seed(1993)
    game.new_episode()
    frames, movement = [], Movement()
    for step in scene["steps"]:
        if unknown := set(step["buttons"]) - BUTTONS.keys():
            raise ValueError(f"there are no such buttons as {unknown}")
        for command in step["commands"]:
            game.send_game_command(command)
        game.set_action([name in step["buttons"] for name in BUTTONS])
        game.advance_action(step["tics"], step["is_filmed"])
        if not step["is_filmed"]:
            continue
        state = game.get_state()
        if state is None:
            if not game.is_episode_finished():
                raise RuntimeError(f"the engine gave no frame of {scene['map']}")
            break
        frames.append(capture(game, state, movement, detailed=detailed))
    return frames


def give_up() -> None:
    """Ends this process and its engine, which are all that its process group holds."""
    print("the engine stopped answering", file=sys.stderr, flush=True)
    os.killpg(os.getpid(), signal.SIGKILL)


@contextmanager
def watchdog() -> Iterator[None]:
    """Guards against the engine's habit of waiting for ever when a map does not load."""
    timer = threading.Timer(PATIENCE_SECONDS, give_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def main() -> None:
    """Runs the job on standard input."""
    os.setpgid(0, 0)
    job: Job = json.load(sys.stdin)
    with watchdog():
        game = start(job)
    films = []
    try:
        for scene in job["scenes"]:
            with watchdog():
                films.append(play(game, scene, detailed=job["detailed"]))
    finally:
        game.close()
    Path("films.json").write_text(json.dumps(films), encoding="utf-8")


if __name__ == "__main__":
    main()
