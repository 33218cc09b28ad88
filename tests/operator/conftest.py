from tests.support.operating import install, spare

__all__ = ["install", "spare"]
