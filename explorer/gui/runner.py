"""Sends jobs to the worker process, and passes on only the frames that are still wanted."""

import pickle
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Qt, QTimer, Signal

from explorer.common import InputError
from explorer.gui.worker import LENGTH

PATIENCE_MS = 2000  # a worker that cannot be interrupted for this long is replaced
BOOT = "import sys; sys.path[:] = sys.argv[1:]; import scipy.special, explorer.gui.worker as w; w.main()"


class Runner(QObject):
    frame = Signal(object)
    refused = Signal(object)  # an InputError
    crashed = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.process: QProcess | None = None
        self.is_busy = False
        self._buffer = bytearray()
        self._request: tuple[Any, ...] = ()
        self._newest = self._oldest_wanted = 0
        self._has_answered = False
        self._statistic = (0, "")  # the last job that ran a user's file, and its path
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._replace_worker)
        # Replies wait their turn. Taken as they come, one repaint follows another and timers starve.
        self._turn = QTimer(self, singleShot=True, interval=0)
        self._turn.timeout.connect(self._receive)

    def start(self, job: Callable[..., Iterator[Any]] | None, *arguments: Any, gesture: bool = False) -> None:
        """Replaces the running job. Within a drag, frames of its earlier positions still count, in order."""
        self._newest += 1
        if not gesture:
            self._oldest_wanted = self._newest
        self.is_busy, self._request = job is not None, ("start", self._newest, job, arguments, gesture)
        if job or self.process:
            self._send(self._request)
            if self._has_answered and not self._patience.isActive():
                self._patience.start()

    def cancel(self) -> None:
        self.start(None)

    def set_paused(self, paused: bool) -> None:
        self._send(("pause" if paused else "resume",))

    def launch(self) -> QProcess:
        if self.process:
            return self.process
        process = QProcess()
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("OPENBLAS_NUM_THREADS", "1")  # on tiny matrices, more threads only spin
        # With these, glibc reuses memory, and plans are a third quicker.
        for name in ("MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_"):
            environment.insert(name, "16000000")
        process.setProcessEnvironment(environment)
        process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self.adopt(process)
        process.start(sys.executable, ["-c", BOOT, *sys.path])
        return process

    def adopt(self, process: QProcess) -> None:
        self.process = process
        process.setParent(self)
        process.readyReadStandardOutput.connect(self._turn.start)
        process.finished.connect(self._died)
        process.errorOccurred.connect(self._failed, Qt.ConnectionType.QueuedConnection)

    def close(self) -> None:
        self._patience.stop()
        self._turn.stop()
        process, self.process, self._has_answered = self.process, None, False
        self.is_busy = False
        self._buffer.clear()
        if process:
            process.blockSignals(True)
            process.kill()
            process.waitForFinished()
            process.deleteLater()

    def _send(self, request: tuple[Any, ...]) -> None:
        process = self.launch()
        process.write(pickle.dumps(request))
        process.waitForBytesWritten(0)  # now, and not after the next repaint

    def _replace_worker(self) -> None:
        self.close()
        self.is_busy = self._request[2] is not None
        self._send(self._request)

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:  # any other failure ends in `finished`
            self.close()
            self.refused.emit(InputError("The computation could not start. Start the program again."))

    def _died(self) -> None:
        deque(self._replies(), 0)
        dump, (number, path) = self._buffer.decode(errors="replace"), self._statistic
        if dump and number != self._newest:  # the job that failed is no longer wanted
            self._replace_worker()
            return
        self.close()
        error = InputError("The computation stopped, perhaps for want of memory. Try a smaller n.")
        self.refused.emit(_stopped_by(path, dump) if path and number == self._newest else error)

    def _receive(self) -> None:
        replies = [reply for reply in self._replies() if reply[0] >= self._oldest_wanted]
        for frame in [value for _, kind, value in replies if kind == "frame"][-1:]:
            self.frame.emit(frame)
        for number, kind, value in replies:
            if number == self._newest and kind in ("done", "refused", "crashed"):
                self.is_busy = False
                if kind != "done":
                    (self.refused if kind == "refused" else self.crashed).emit(value)

    def _replies(self) -> Iterator[tuple[int, str, Any]]:
        self._buffer += self.launch().readAllStandardOutput().data()
        while len(self._buffer) >= LENGTH.size:
            end = LENGTH.size + LENGTH.unpack_from(self._buffer)[0]
            if len(self._buffer) < end:
                return
            number, kind, value = pickle.loads(self._buffer[LENGTH.size : end])
            del self._buffer[:end]
            if kind == "statistic":
                self._statistic = number, value
            elif kind == "began":
                self._has_answered = True
                self._patience.stop() if number == self._newest else self._patience.start()
            yield number, kind, value


def _stopped_by(path: str, dump: str) -> InputError:
    """The dump lists the innermost call first, and escapes all but ASCII."""
    written = re.escape(path.encode("ascii", "backslashreplace").decode())
    line, name = re.search(rf'File "{written}", line (\d+)', dump), Path(path).name
    where = f"at line {line[1]} of {name}" if line else f"in {name}"
    cause = f"The statistic crashed {where}, or ran out of memory. Mend it"
    if dump.startswith("Timeout"):
        cause = f"The statistic took too long, and was stopped {where}. Look for an endless loop"
    return InputError(f"{cause}, or choose another method.", "statistic", "method")
