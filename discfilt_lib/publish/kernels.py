"""Start and stop the IPython kernel in which a chapter runs."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from jupyter_client.asynchronous import AsyncKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

_OPTIONS = (
    "--IPKernelApp.capture_fd_output=False",  # so that a chapter's progress reaches the terminal
    "--HistoryManager.enabled=False",
    "--IPKernelApp.exec_lines=__import__('discfilt_lib')",  # which starts the trace
)


@contextmanager
def kernel(scratch: str, env: dict[str, str], is_wanted: Callable[[], bool]) -> Iterator[KernelManager]:
    """A kernel of this Python, with its files in ``scratch``. A long cell fails once it is not wanted."""

    class Client(AsyncKernelClient):
        async def is_alive(self) -> bool:
            return is_wanted() and await super().is_alive()

    manager = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # whatever else is registered
        client_factory=Client,
        **({"transport": "ipc", "ip": f"{scratch}/kernel"} if os.name == "posix" else {}),
    )
    # The user's own profiles and start-up files stay out.
    own = {"IPYTHONDIR": scratch, "MATPLOTLIBRC": os.devnull, "PYTHONSTARTUP": "", "MPLBACKEND": "agg"}
    manager.start_kernel(env=env | own | {"TMPDIR": scratch}, extra_arguments=list(_OPTIONS))
    try:
        yield manager
    finally:
        kill(manager)
        manager.shutdown_kernel(now=True)


def kill(manager: KernelManager) -> None:
    """End a kernel and its workers, without waiting for them and without their complaints."""
    if manager.has_kernel:
        manager.signal_kernel(getattr(signal, "SIGKILL", signal.SIGTERM))
