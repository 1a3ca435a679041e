"""Scripts that run inside an MXNet environment, on Python 3.6 and newer."""
