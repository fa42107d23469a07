"""Which confinement a teacher's command runs students' code in."""

from pathlib import Path

from kata.course import Course
from kata.teacher.confinement import Confinement
from kata.teacher.confinement.choosing import working_confinement
from kata.terminal import say


def chosen_confinement(course: Course, secret: list[Path], unconfined: bool) -> Confinement:
    """Raises NoConfinement, with the remedies."""
    if unconfined:
        say("Uwaga: bez piaskownicy kod studentów działa z Twoimi uprawnieniami.", "bold red")
        return Confinement()
    confinement = working_confinement([course.root, *secret])
    say(f"Prace działają w piaskownicy ({confinement.name}): bez sieci i bez dostępu do Twoich plików.")
    return confinement
