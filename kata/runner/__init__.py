"""The one runner, which serves every verb and platform. This side of it needs only the standard library."""

from kata.runner.runner import Job, Runner
