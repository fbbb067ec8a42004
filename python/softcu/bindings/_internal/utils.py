class NotSupportedError(RuntimeError):
    """numba-cuda catches this. softcu raises its own errors, which are RuntimeErrors too."""
