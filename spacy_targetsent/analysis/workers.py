"""Score in several processes, where one Python thread could not keep the cores busy."""

import math
import signal
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from functools import lru_cache
from typing import Any

from ..neural.model import default_threads
from .pipelines import PipelineSettings
from .scoring import TextOpinions, TextScorer, TextToScore

Score = Callable[[list[TextToScore]], list[TextOpinions]]

# Each process takes seconds to start and holds its own model, so a short job does without.
_LEAST_SECONDS_LEFT = 10.0
# Processes are started if the Python work alone could fill more cores than this.
_MOST_PYTHON_CORES = 1.2
# A process's Python thread also waits for its encoder, so it cannot be busy all the time.
_PYTHON_LOAD = 0.7
# Then a worker ends by itself, even if its parent was killed.
_IDLE_SECONDS = 30


def plan_processes(cores: int, python_share: float, seconds_left: float) -> int:
    """How many processes a job needs, given the share of its CPU time that holds Python's lock."""
    python_cores = cores * python_share
    if python_cores <= _MOST_PYTHON_CORES or seconds_left < _LEAST_SECONDS_LEFT:
        return 1
    return min(cores, math.ceil(python_cores / _PYTHON_LOAD))


class Workers:
    """Scores batches with `score_here` until its timings show that more processes would pay."""

    def __init__(self, settings: PipelineSettings, score_here: Score) -> None:
        self._settings, self._score_here = settings, score_here
        self._cores = settings.threads or default_threads()
        self._pool: Any = None
        self._has_failed = False
        self._jobs: set[Future] = set()
        self._wall = self._python_cpu = self._all_cpu = 0.0
        # How many batches may be begun before the first of them is asked for.
        self.n_ahead = 0

    def begin(self, texts: list[TextToScore]) -> Callable[[], list[TextOpinions]]:
        if self._pool is None:
            wall, python_cpu, all_cpu = time.perf_counter(), time.thread_time(), time.process_time()
            scored = self._score_here(texts)
            self._wall += time.perf_counter() - wall
            self._python_cpu += time.thread_time() - python_cpu
            self._all_cpu += time.process_time() - all_cpu
            return lambda: scored
        try:
            job = self._pool.submit(_score_in_worker, self._settings, texts)
        except RuntimeError:  # The pool is broken.
            self._give_up()
            return self.begin(texts)
        self._jobs.add(job)
        return lambda: self._result(job, texts)

    def plan(self, n_done: int, n_left: int) -> None:
        """Start processes if they are worth it for the texts that are left."""
        if self._pool or self._has_failed or not self._all_cpu:
            return
        seconds_left = self._wall * n_left / n_done
        n_processes = plan_processes(self._cores, self._python_cpu / self._all_cpu, seconds_left)
        if n_processes > 1:
            # Unlike the standard library's, its workers do not run the user's script again.
            import loky

            self._settings = replace(self._settings, threads=math.ceil(self._cores / n_processes))
            self._pool = loky.ProcessPoolExecutor(
                n_processes, timeout=_IDLE_SECONDS, initializer=_leave_interrupts_to_parent
            )
            self.n_ahead = 2 * n_processes

    def close(self) -> None:
        for job in self._jobs:
            job.cancel()
        if self._pool:
            self._pool.shutdown()
        self._pool, self.n_ahead = None, 0

    def _result(self, job: Future, texts: list[TextToScore]) -> list[TextOpinions]:
        self._jobs.discard(job)
        try:
            return job.result()
        # A worker may lack memory, or a component that the user's script defines. An error in
        # the texts themselves comes again here.
        except Exception:
            self._give_up()
            return self._score_here(texts)

    def _give_up(self) -> None:
        self._has_failed = True
        self.close()


def _leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


_scorer = lru_cache(maxsize=1)(TextScorer)


def _score_in_worker(settings: PipelineSettings, texts: list[TextToScore]) -> list[TextOpinions]:
    return _scorer(settings).score(texts)
