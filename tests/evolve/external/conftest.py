from tests.support.fake_jobs import job  # noqa: F401
