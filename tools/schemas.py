"""python -m tools.schemas FOLDER"""

import sys
from pathlib import Path

from tools.files import published_files

if __name__ == "__main__":
    for name, text in published_files().items():
        path = Path(sys.argv[1], name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", newline="\n")
