"""A policy whose action depends on every byte that it is shown. It bumps into walls and walks into fire."""

import zlib

import firemaze

WINDOW = 5
ACTIONS = [0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 4]


def policy(observation, info):
    print("thinking at", info["tick"])
    checksum = zlib.crc32(observation.tobytes() + info["action_mask"].tobytes(), info["tick"])
    return ACTIONS[checksum % len(ACTIONS)]


if __name__ == "__main__":
    firemaze.serve(policy, window=WINDOW)
