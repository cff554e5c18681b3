import pytest

from tests.alerts.desk import Desk


@pytest.fixture
def open_desk(tmp_path):
    desks = []

    def opened(name="state", **settings):
        desks.append(Desk(tmp_path / name, **settings))
        return desks[-1]

    yield opened
    for desk in desks:
        desk.alerts.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()
