import contextlib

import pytest

from tests.server.harness import Server


@pytest.fixture
def serve(tmp_path_factory):
    """Starts servers, and stops them after the test."""
    with contextlib.ExitStack() as stack:

        def start(*arguments, **options):
            folder = tmp_path_factory.mktemp("server")
            return stack.enter_context(Server(folder, *arguments, **options))

        yield start


@pytest.fixture
def link(tmp_path):
    return tmp_path / "tty"
