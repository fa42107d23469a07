"""The grader for Classroom 50, which runs this file from inside the student's checkout."""

import subprocess
import sys
from pathlib import Path

from kata.teacher.judging.classroom50 import main

if __name__ == "__main__":
    bundle = Path(__file__).resolve().parent
    install = [sys.executable, "-m", "pip", "install", "--quiet", "-r", "requirements.txt"]
    subprocess.run(install, cwd=bundle, check=True)  # not in the checkout, which could hold a pip.py
    main(bundle, Path.cwd())
