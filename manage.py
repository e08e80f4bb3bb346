#!/usr/bin/env python
from ginricky.cli import main

if __name__ == "__main__":
    main()
