"""Runs a study with its defaults beside what a user might pick instead, on the public corpora.

The exit status is 1 if a figure is missed. docs/architecture.md lists the files that it reads.
"""

import argparse
import sys
from pathlib import Path

import default_classifier
import default_mentions
import default_search
import default_themes
import lsa_port as lp

# Each takes the folder, prints its tables, and returns a sentence for each figure that it missed.
PARTS = {
    "search": default_search.run,
    "classify": default_classifier.run,
    "themes": default_themes.run_themes,
    "mentions": default_mentions.run,
    "map": default_themes.run_map,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    options = parser.parse_args()
    try:
        missed = [miss for part in options.only for miss in PARTS[part](options.data_folder)]
    except (FileNotFoundError, lp.LsaError) as error:
        parser.error(str(error))
    except ModuleNotFoundError as error:
        parser.error(f"{error}. The peers come with: pip install '.[scripts]'")
    for miss in missed:
        print(f"Missed: {miss}", file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    raise SystemExit(main())
