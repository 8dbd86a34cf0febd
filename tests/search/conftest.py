import pytest

from tests.search.oracles import WAYS, searching


@pytest.fixture(params=WAYS)
def each_way(request):
    with searching(request.param):
        yield
