import sys

from flipgames.cli import main

if __name__ == "__main__":
    sys.exit(main())
