"""Stand still in MAP01 for two seconds and print the health that is left.

Usage: stand.py IWAD PWAD. It prints nothing if the engine refuses the files.
"""

import sys

import vizdoom


def main() -> None:
    game = vizdoom.DoomGame()
    game.set_doom_game_path(sys.argv[1])
    game.set_doom_scenario_path(sys.argv[2])
    game.set_doom_map("map01")
    game.set_window_visible(False)
    game.set_seed(1)
    try:
        game.init()
    except (vizdoom.ViZDoomErrorException, vizdoom.ViZDoomUnexpectedExitException):
        return
    game.advance_action(70)
    print("health", int(game.get_game_variable(vizdoom.GameVariable.HEALTH)))
    game.close()


if __name__ == "__main__":
    main()
