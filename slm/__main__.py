"""``python -m slm``, for where the ``slm`` command is not on the path."""

import sys

from slm.cli import main

if __name__ == "__main__":
    sys.exit(main())
