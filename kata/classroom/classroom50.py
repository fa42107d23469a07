"""The score of a push, for Classroom 50: `result.json` and `release-body.md`. It needs only the standard library."""

import json
import os
import shutil
from datetime import UTC, datetime
from pathlib import Path

from kata import score
from kata.classroom.actions import print_log, summary
from kata.classroom.handout import grader_files
from kata.classroom.sandbox import draw_seed, grade_files
from kata.classroom.submissions import Submission, folder_entries
from kata.course import load_course
from kata.runner import Runner

_FROM_ENVIRONMENT = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
    "review": "REVIEW_URL",
    "owner": "OWNER",
    "assignment_type": "ASSIGNMENT_TYPE",
}


def main(bundle: Path, checkout: Path) -> None:
    course, seed = load_course(bundle), draw_seed()
    files, remarks = Submission("", list(folder_entries(checkout / "zadania", ("zadania",)))).read(course)
    results = grade_files(course, grader_files(course), files, seed, Runner)
    notes = [f"Testy jawne i ukryte. Ziarno: {seed}", *remarks]
    print_log(results, notes)
    points, possible = score.total(results)
    result = {
        "schema": "classroom50/result/v1",
        **{key: os.environ.get(name, "") for key, name in _FROM_ENVIRONMENT.items()},
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": points,
        "max-score": possible,
        "tests": [
            {
                "test-name": f"{r.step.task}: {r.step.name}",
                "passed": r.passed,
                "score": r.points,
                "max-score": r.step.points,
            }
            for r in results
            if not r.step.extra
        ],
    }
    for name, text in {"result.json": json.dumps(result, indent=1), "release-body.md": summary(results, notes)}.items():
        shutil.rmtree(checkout / name, ignore_errors=True)  # the student may have committed a folder or a link here
        (checkout / name).unlink(missing_ok=True)
        (checkout / name).write_text(text, "utf-8")
