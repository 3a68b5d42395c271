"""What `ordered` and `current_plan` gain on simulated books whose true rates are known.

Set SHRINKLAB_BOOK_SEEDS for more seeds, and pass -s to see the figures.
"""

import os

import numpy as np
import pandas as pd

import helpers as h

SEED_COUNT = int(os.environ.get("SHRINKLAB_BOOK_SEEDS", "6"))
OPTIONS = {"family": "poisson", "exposure": "years", "alphas": [0, 1], "folds": 3, "groups": False}


def simulate_claims(rng, portfolio, true_rates):
    years = rng.uniform(0.5, 1, len(portfolio))
    return portfolio.assign(years=years, claims=rng.poisson(years * true_rates))


def compute_excess_deviance(true_rates, rates):
    """Return the expected Poisson deviance per year, beyond that of the true rates."""
    return 2 * np.mean(true_rates * np.log(true_rates / rates) - true_rates + rates)


def predict_rates(portfolio, **options):
    return h.Study(portfolio, **OPTIONS, **options).model.predict(portfolio, rate=True)


def measure_age_codings(seed):
    rng = np.random.RandomState(seed)
    ages = rng.randint(18, 80, 6000)
    true_rates = 0.15 * np.array([2.4, 1.5, 1, 1.6])[np.digitize(ages, [24, 33, 67])]
    portfolio = simulate_claims(rng, pd.DataFrame({"age": ages}), true_rates)
    five_year_bounds = ", ".join(map(str, range(22, 77, 5)))
    codings = {
        "ordered": {"formula": "claims ~ age", "ordered": "age"},
        "linear": {"formula": "claims ~ age"},
        "five-year bands": {"formula": f"claims ~ cut(age, c({five_year_bounds}))"},
        "one-year bands": {"formula": "claims ~ C(age)"},
    }
    return {
        name: compute_excess_deviance(true_rates, predict_rates(portfolio, **options))
        for name, options in codings.items()
    }


def measure_plan_uses(seed):
    """The plan has 20 territories right, and misses that young drivers claim 80% more."""
    rng = np.random.RandomState(seed)
    territories, is_young = rng.randint(20, size=2500), rng.uniform(size=2500) < 0.3
    plan = 0.2 * rng.lognormal(0, 0.4, 20)[territories]
    true_rates = plan * np.where(is_young, 1.8, 1)
    columns = {"territory": territories.astype(str), "is_young": is_young, "plan": plan}
    portfolio = simulate_claims(rng, pd.DataFrame(columns), true_rates)
    formula = "claims ~ C(territory) + is_young"
    rates = {
        "current_plan": predict_rates(
            portfolio, formula=formula, current_plan="plan", factors="territory"
        ),
        "plan at the true total": plan * true_rates.sum() / plan.sum(),
        "no plan": predict_rates(portfolio, formula=formula, factors="territory"),
    }
    return {name: compute_excess_deviance(true_rates, values) for name, values in rates.items()}


def assert_first_method_wins(measure):
    errors = pd.DataFrame(map(measure, range(SEED_COUNT)))
    first_method_errors, other_method_errors = errors.iloc[:, 0], errors.iloc[:, 1:]
    win_shares = other_method_errors.gt(first_method_errors, axis=0).mean()
    print(pd.DataFrame({"mean error": errors.mean(), "share of seeds beaten": win_shares}))
    assert (other_method_errors.mean() > 1.2 * first_method_errors.mean()).all()
    assert (win_shares > 0.6).all()


def test_ordered_beats_linear_term_and_one_hot_bands_on_stepped_curve():
    assert_first_method_wins(measure_age_codings)


def test_current_plan_beats_plan_and_fit_without_it_on_small_book():
    assert_first_method_wins(measure_plan_uses)
