"""Makes a Hypothesis test give the same result on every run, and stop at its first failure."""

import sys


def steady(test: object) -> None:
    function = getattr(test, "__func__", test)
    own = getattr(function, "_hypothesis_internal_use_settings", None)
    hypothesis = sys.modules.get("hypothesis")
    if hypothesis is None:
        return
    core = sys.modules["hypothesis.core"]
    if core.global_force_seed is None:
        vars(core)["global_force_seed"] = 0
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
