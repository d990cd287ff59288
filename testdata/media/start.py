"""Start MAP01 of an IWAD and print a checksum of what the player sees.

Usage: start.py IWAD
"""

import sys
import zlib

import vizdoom


def main() -> None:
    game = vizdoom.DoomGame()
    game.set_doom_game_path(sys.argv[1])
    game.set_doom_map("map01")
    game.set_window_visible(False)
    game.set_seed(1)
    game.init()
    game.advance_action(35)
    state = game.get_state()
    assert state is not None and state.screen_buffer is not None
    print("screen", zlib.crc32(state.screen_buffer.tobytes()))
    game.close()


if __name__ == "__main__":
    main()
