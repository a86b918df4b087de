"""Runs a script that was written for libpva: python3 -m tilescope.pva SCRIPT [ARGUMENTS]."""

import os
import runpy
import sys

import tilescope.pva

USAGE = "usage: python3 -m tilescope.pva SCRIPT [ARGUMENTS]"


def main() -> int:
    """Gives the exit status, unless the script exits by itself."""
    arguments = sys.argv[1:]
    if arguments[:1] in (["-h"], ["--help"]):
        print(f"{USAGE}\n\nRuns SCRIPT with Tilescope's pva and pva_core in place of the SDK's.")
        return 0
    if not arguments:
        print(USAGE, file=sys.stderr)
        return 2
    script = arguments[0]
    if not os.path.exists(script):
        print(f"tilescope.pva: {script!r} does not exist", file=sys.stderr)
        return 2

    # These names exist only in this process, so an installed libpva stays as it is.
    for name in ("pva", "pva_core", "pva.pva_core"):
        sys.modules[name] = tilescope.pva
    setattr(tilescope.pva, "pva_core", tilescope.pva)
    # As when Python runs the script itself.
    sys.argv = arguments
    sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
    runpy.run_path(script, run_name="__main__")
    return 0


if __name__ == "__main__":
    sys.exit(main())
