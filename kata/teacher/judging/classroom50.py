"""The score of a push, for Classroom 50: `result.json` and `release-body.md`. It needs only the standard library."""

import json
import os
import shutil
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from kata.course import BadInput, Fault, load_course
from kata.practice import push
from kata.runner.scoring import draw_seed
from kata.teacher.collecting.entries import folder_entries
from kata.teacher.collecting.reading import Submission, read_submission
from kata.teacher.confinement.choosing import best_confinement
from kata.teacher.judging.grader import Grader
from kata.verdict import score
from kata.verdict.score import Result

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
    """After a fault of ours it exits 1 with no result, which the platform shows as an error, not as a score."""
    try:
        _grade(bundle, checkout)
    except (BadInput, Fault) as error:
        push.report_fault(error)
        sys.exit(1)


def _grade(bundle: Path, checkout: Path) -> None:
    course, seed = load_course(bundle), draw_seed()
    handed_in = read_submission(Submission("", list(folder_entries(checkout / "zadania", ("zadania",)))), course)
    confinement = best_confinement([bundle, checkout])  # the machine is thrown away, and nobody is there to be asked
    with Grader(course, confinement) as grader:
        results = [result.without_hidden_tests() for result in grader.run(handed_in.files, seed)]
    notes = [f"Testy jawne i ukryte. Ziarno: {seed}. Piaskownica: {confinement.name}"]
    notes += [remark.text for remark in handed_in.remarks]
    push.print_log(results, notes)
    push.check_judged(results)
    _replace(checkout / "release-body.md", push.summary(results, notes))
    _replace(checkout / "result.json", json.dumps(_result(results), indent=1))


def _result(results: Sequence[Result]) -> dict[str, object]:
    points, possible = score.total(results)
    return {
        "schema": "classroom50/result/v1",
        **{key: os.environ.get(name, "") for key, name in _FROM_ENVIRONMENT.items()},
        "datetime": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        "score": points,
        "max-score": possible,
        "tests": [_row(result) for result in results if not result.step.extra],
    }


def _row(result: Result) -> dict[str, object]:
    name = f"{result.step.task}: {result.step.name}"
    return {"test-name": name, "passed": result.passed, "score": result.points, "max-score": result.step.points}


def _replace(path: Path, text: str) -> None:
    shutil.rmtree(path, ignore_errors=True)  # the student may have committed a folder or a link here
    path.unlink(missing_ok=True)
    path.write_text(text, "utf-8")
