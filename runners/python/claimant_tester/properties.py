"""Makes a Hypothesis test give the same result on every run, and stop at its first failure."""

import random
import sys
from types import ModuleType
from typing import Any


def steady(test: object) -> None:
    function = getattr(test, "__func__", test)
    own = getattr(function, "_hypothesis_internal_use_settings", None)
    hypothesis = sys.modules.get("hypothesis")
    if hypothesis is None:
        return
    _seed_what_has_no_seed(sys.modules["hypothesis.core"])
    if isinstance(own, hypothesis.settings):
        searching = (hypothesis.Phase.explicit, hypothesis.Phase.generate, hypothesis.Phase.target)
        vars(function)["_hypothesis_internal_use_settings"] = hypothesis.settings(
            own,
            database=None,
            deadline=None,
            phases=[phase for phase in own.phases if phase in searching],
            report_multiple_bugs=False,
            suppress_health_check={*own.suppress_health_check, hypothesis.HealthCheck.too_slow},
        )


def _seed_what_has_no_seed(core: ModuleType) -> None:
    """A global seed would do, but it warns in a derandomized test, as every test is under CI."""
    own_choice = core.get_random_for_wrapped_test
    if own_choice.__module__ == __name__:
        return

    def choose(test: object, wrapped: Any) -> object:
        chosen = own_choice(test, wrapped)
        if wrapped._hypothesis_internal_use_generated_seed is None:
            return chosen
        wrapped._hypothesis_internal_use_generated_seed = 0
        return random.Random(0)

    vars(core)["get_random_for_wrapped_test"] = choose
