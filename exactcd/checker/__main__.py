"""Check a certificate. Exit status 0: valid; 1: rejected; 2: the file cannot be opened."""

import argparse
import importlib
import json
import sys
from pathlib import Path


def main() -> int:
    parser = argparse.ArgumentParser(prog="checker", description=__doc__)
    parser.add_argument("certificate")
    parser.add_argument("--json", action="store_true", help="print JSON, with rationals as strings")
    arguments = parser.parse_args()
    folder = Path(__file__).resolve().parent
    if not __package__:  # run as a folder, which becomes a package once its parent is on the path
        sys.path.append(str(folder.parent))
    checker = importlib.import_module(f"{__package__ or folder.name}.certificate")
    try:
        verification = checker.verify_file(arguments.certificate)
    except OSError as error:
        parser.error(f"cannot read {arguments.certificate!r}: {error.strerror}")
    print(json.dumps(verification.to_dict()) if arguments.json else "\n".join(verification.lines))
    return 0 if verification.valid else 1


if __name__ == "__main__":
    sys.exit(main())
