from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--evenings", type=int, default=40, help="how many evenings the room simulation plays")
    parser.addoption("--first-evening", type=int, default=0, help="the seed of the first of them")
