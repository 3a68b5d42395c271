"""Seeded random values that are identical on every platform and in every release."""

import hashlib
import json
import random
from collections.abc import Sequence
from functools import cached_property
from statistics import NormalDist

import numpy as np

from ..core.typing import FloatArray, IntArray


class DrawRejected(Exception):
    """The drawn values failed `Draw.require`, so the problem must be generated again."""


class Draw:
    """The random number generator that an exercise's function receives.

    Every method is built on `random.random()`, the only one whose sequence Python guarantees
    across versions. Adding, removing or reordering calls changes all later values, and so needs
    a new version of the exercise.

    Parameters
    ----------
    *seed : object
        JSON-serializable values that determine the sequence.
    shared_seed : tuple
        JSON-serializable values that determine `shared_integer`.
    case_seed : tuple
        JSON-serializable values that determine the order in which `case` serves a pool.
    version : int, default 1
        The version of the exercise that is being generated.
    attempt : int, default 0
        The attempt that is being generated.

    Attributes
    ----------
    is_used : bool
        Whether any value has been drawn.
    version : int
        A function that generates several versions branches on it.
    """

    def __init__(
        self,
        *seed: object,
        shared_seed: tuple[object, ...] = (),
        case_seed: tuple[object, ...] = (),
        version: int = 1,
        attempt: int = 0,
    ) -> None:
        digest = hashlib.sha256(json.dumps(seed).encode()).digest()
        self._generator = random.Random(int.from_bytes(digest[:8], "big"))
        self._shared_seed = shared_seed
        self._case_seed = case_seed
        self._attempt = attempt
        self.version = version
        self.is_used = False

    @property
    def uses_worked_figures(self) -> bool:
        """Whether an exercise with fixed figures shows them: at attempt 0, and in version 1."""
        return self._attempt == 0 or self.version == 1

    def _draw_uniform(self) -> float:
        self.is_used = True
        return self._generator.random()

    @cached_property
    def shared_integer(self) -> int:
        """An integer in [0, 999999] that is the same for all exercises of a learner's notebook."""
        self.is_used = True
        return Draw(*self._shared_seed).integer(0, 999_999)

    def integer(self, low: int, high: int) -> int:
        """Draw an integer uniformly.

        Parameters
        ----------
        low, high : int
            The bounds, both inclusive.

        Returns
        -------
        int
            The value.
        """
        return low + int(self._draw_uniform() * (high - low + 1))

    def integers(self, low: int, high: int, size: int) -> IntArray:
        """Draw independent integers uniformly.

        Parameters
        ----------
        low, high : int
            The bounds, both inclusive.
        size : int
            The number of values.

        Returns
        -------
        numpy.ndarray of shape (size,)
            The values.
        """
        return np.array([self.integer(low, high) for _ in range(size)], dtype=np.intp)

    def number(self, low: float, high: float, step: float) -> float:
        """Draw one of low, low + step, ..., high uniformly.

        Parameters
        ----------
        low, high : float
            The bounds, both inclusive.
        step : float
            The positive spacing of the possible values.

        Returns
        -------
        float
            The value, rounded to ten decimals.
        """
        # Adding 0.0 converts -0.0 to 0.0.
        return round(low + step * self.integer(0, round((high - low) / step)), 10) + 0.0

    def numbers(self, low: float, high: float, step: float, size: int) -> FloatArray:
        """Draw independent values as `number` does.

        Parameters
        ----------
        low, high : float
            The bounds, both inclusive.
        step : float
            The positive spacing of the possible values.
        size : int
            The number of values.

        Returns
        -------
        numpy.ndarray of shape (size,)
            The values.
        """
        return np.array([self.number(low, high, step) for _ in range(size)])

    def normals(self, mean: float, sd: float, size: int, decimals: int = 2) -> FloatArray:
        """Draw independent values from a normal distribution.

        Parameters
        ----------
        mean, sd : float
            The distribution's mean and positive standard deviation.
        size : int
            The number of values.
        decimals : int, default 2
            The number of decimals to round to.

        Returns
        -------
        numpy.ndarray of shape (size,)
            The values.
        """
        # The quantile function is undefined at 0.
        probabilities = [self._draw_uniform() or 0.5 for _ in range(size)]
        return np.round(list(map(NormalDist(mean, sd).inv_cdf, probabilities)), decimals) + 0.0

    def choice[T](self, items: Sequence[T]) -> T:
        """Draw one item uniformly.

        Parameters
        ----------
        items : sequence
            The non-empty population.

        Returns
        -------
        object
            The item.
        """
        return items[self.integer(0, len(items) - 1)]

    def choose_case[T](self, pool: Sequence[T]) -> T:
        """Take this attempt's case, so that none repeats until the learner has seen them all.

        Exercises of one notebook that share a pool get the same case. A rejected draw gets the
        same case again, so every case must make a valid problem.

        Parameters
        ----------
        pool : sequence
            The cases, such as the seeds of cached fits.

        Returns
        -------
        object
            The case.
        """
        self.is_used = True
        return Draw(*self._case_seed).shuffled(pool)[self._attempt % len(pool)]

    def shuffled[T](self, items: Sequence[T]) -> list[T]:
        """Draw a permutation.

        Parameters
        ----------
        items : sequence
            The items, which are not modified.

        Returns
        -------
        list
            The items in a random order.
        """
        return sorted(items, key=lambda _: self._draw_uniform())

    def sample[T](self, items: Sequence[T], size: int) -> list[T]:
        """Draw items without replacement.

        Parameters
        ----------
        items : sequence
            The population.
        size : int
            The number of items, at most ``len(items)``.

        Returns
        -------
        list
            The items in a random order.
        """
        return self.shuffled(items)[:size]

    def require(self, condition: object) -> None:
        """Reject the values drawn so far, and generate the problem again, unless `condition` holds.

        Parameters
        ----------
        condition : bool
            False if the values make an unclear problem, such as one with a tie.
        """
        if not condition:
            raise DrawRejected
