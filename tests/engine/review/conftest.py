from tests.engine.library.conftest import make_shelf, shelf  # noqa: F401
