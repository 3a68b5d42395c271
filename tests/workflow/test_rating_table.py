"""A rating table, multiplied out by hand, must give what `predict` gives."""

import csv
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import helpers as h
from tests.workflow.tables import FAMILY_NAMES, get_options, make_policies

FORMATS_DIRECTORY = Path(__file__).parents[1] / "formats"
TERMS = [
    "age",
    "area",
    "value",
    "size",
    "C(doors)",
    "log(value)",
    "bs(age, 4)",
    "poly(value, 2)",
    "cut(weight, c(1, 1.5, 9))",
    "area:age",
    "area * size",
    "size * C(doors) * age",
    "scale(age):value",
    "I(area == 'isle'):value",
    "I(colour == 'red')",
    "is.na(size)",
    "I(value / age)",
    "log(age - licence)",
    "I(age + value + doors + licence)",
]


def make_portfolio(row_count, seed):
    rng = np.random.RandomState(seed)
    portfolio = make_policies(row_count, seed)
    portfolio["age"] = portfolio["age"].round()
    return portfolio.assign(
        size=rng.choice(["S", "M", "L", None], row_count),
        colour=rng.choice(["red", "blue", "green"], row_count),
        doors=rng.choice([2, 3, 4, 5], row_count, p=[0.3, 0.01, 0.4, 0.29]),
        weight=np.where(rng.uniform(size=row_count) < 0.1, np.nan, rng.uniform(0, 2, row_count)),
        licence=portfolio["age"] - rng.choice([1, 5, 17], row_count),
        plan=rng.uniform(0.2, 0.6, row_count),
        shift=rng.normal(0, 0.1, row_count),
        count=rng.randint(1, 4, row_count),
    )


def find_level(rows, kind, value):
    """Return the row of one variable's `levels` that rates `value`."""
    if pd.isna(value):
        return rows["(missing)"]
    if kind == "factor":
        return rows.get(str(value), rows["(unlisted)"])
    [row] = [
        row
        for row in rows.values()
        if (row["closed"] == "left" and row["lower"] <= value < row["upper"])
        or (row["closed"] == "right" and row["lower"] < value <= row["upper"])
    ]
    return row


def compute_prices_from_table(table, frame, link, plan=None, offset=None, exposure=None):
    """Price each row with nothing but the table's figures."""
    column = {"log": "relativity", "logit": "odds_ratio", "identity": "increment"}[link]
    levels = {
        name: rows.set_index("level").to_dict("index")
        for name, rows in table.levels.groupby("variable")
    }
    curves = {name: curve.to_dict() for name, curve in table.curves.items()}
    variables, prices = table.variables.to_dict("index"), []
    for policy in frame.to_dict("records"):
        effects, keys = [table.base_rate], {}
        for name, variable in variables.items():
            value = policy[name]
            if variable["kind"] != "curve" or pd.isna(value):
                row = find_level(levels[name], variable["kind"], value)
                effect, keys[name] = row[column], row["rated_as"]
            elif pd.isna(variable["slope"]):
                effect, keys[name] = curves[name][value], value
            else:
                effect, keys[name] = variable["slope"] * (value - variable["base"]), value
                effect = effect if link == "identity" else np.exp(effect)
            effects.append(effect)
        for name, cells in table.interactions.items():
            key = tuple(keys[variable] for variable in cells.index.names)
            effects.append(curves[name][key] if name in curves else cells[column][key])
        if plan:
            effects.append(policy[plan] / (1 - policy[plan]) if link == "logit" else policy[plan])
        if offset:
            effects.append(policy[offset] if link == "identity" else np.exp(policy[offset]))
        price = np.sum(effects) if link == "identity" else np.prod(effects)
        price = price / (1 + price) if link == "logit" else price
        prices.append(price * policy[exposure] if exposure else price)
    return prices


@pytest.mark.parametrize("seed", range(20))
def test_rating_table_reproduces_predict(seed, tmp_path):
    rng, family = np.random.RandomState(seed), FAMILY_NAMES[seed % 5]
    terms = [TERMS[seed % len(TERMS)], *rng.choice(TERMS, 3, replace=False)]
    ordered = {"age": None, "size": ["S", "M", "L"]} if seed % 3 == 0 else {}
    adjustments = {
        "exposure": get_options(family)["exposure"],
        "current_plan": rng.choice(["plan", None]),
        "offset": rng.choice(["shift", None]),
    }
    study = h.Study(
        make_portfolio(300, seed),
        family=family,
        formula=f"{family} ~ {' + '.join([*terms, *ordered])}",
        ordered=ordered,
        weights=rng.choice(["count", None]),
        screen=rng.choice([6, None, None]),
        min_level_rows=rng.choice([10, 40]),
        alphas=[rng.choice([0, 0.5])],
        lambdas=[0.003],
        folds=2,
        **adjustments,
    )
    (study.finalize_model() if seed % 2 else study.model).save(tmp_path / "model.json")
    model, new_rows = h.load_model(tmp_path / "model.json"), make_portfolio(40, seed + 1000)
    new_rows.loc[1000:1003, ["area", "size", "colour"]] = "unheard of"
    new_rows.loc[1003:1005, ["area", "colour"]] = None
    new_rows.loc[1006, ["age", "value", "weight", "doors"]] = [120, 50, 20, 7]
    table = model.get_rating_table(new_rows[list(study.predictors)])
    link, exposure = model.family.link_name, adjustments["exposure"]
    prices = compute_prices_from_table(
        table, new_rows, link, adjustments["current_plan"], adjustments["offset"], exposure
    )
    assert_allclose(prices, model.predict(new_rows), rtol=1e-9)


@pytest.mark.parametrize(
    "name",
    ["binomial_screened", "gamma_bands", "gaussian_slopes", "poisson_pooled", "tweedie_splines"],
)
def test_rating_table_of_version_1_model_reproduces_predict(name):
    model = h.load_model(FORMATS_DIRECTORY / "models_v1" / f"{name}.json")
    rows = pd.read_csv(FORMATS_DIRECTORY / "models_v1" / "rows.csv")
    table = model.get_rating_table(rows.drop(columns=model.response, errors="ignore"))
    offset = json.loads(model.to_json())["target"]["offset"]
    prices = compute_prices_from_table(table, rows, model.family.link_name, offset=offset)
    assert_allclose(prices, model.predict(rows, rate=True), rtol=1e-9)
    assert table.levels["exposure"].isna().all()


def test_rating_table_without_frame_lists_every_whole_value():
    portfolio = make_portfolio(300, 0)
    formula = "gamma ~ bs(age, 4) * area + value"
    model = h.Study(
        portfolio, family="gamma", formula=formula, alphas=[0], lambdas=[0.01]
    ).finalize_model()
    assert_allclose(
        compute_prices_from_table(model.get_rating_table(), portfolio, "log"),
        model.predict(portfolio),
        1e-9,
    )


def test_rating_table_totals_match_groupby():
    portfolio = make_portfolio(400, 0)
    options = {"exposure": "years", "weights": "count", "current_plan": "plan", "lambdas": [0.01]}
    study = h.Study(portfolio, family="tweedie", formula="tweedie ~ area * size + age", **options)
    model = study.finalize_model()
    table = model.get_rating_table()
    totals = pd.DataFrame(
        {
            "exposure": portfolio["years"],
            "observed_rate": portfolio["tweedie"],
            "fitted_rate": model.predict(portfolio),
            "plan_rate": portfolio["plan"] * portfolio["years"],
        }
    ).mul(portfolio["count"], axis=0)

    def compute_rates(sums):
        return sums.div(sums["exposure"], axis=0).assign(exposure=sums["exposure"])

    rates_by_area = compute_rates(totals.groupby(portfolio["area"]).sum())
    assert_allclose(
        table.get_levels("area").loc[rates_by_area.index, totals.columns], rates_by_area
    )
    bands = table.get_levels("age").drop(index="(missing)")
    rates_by_age = compute_rates(
        totals.groupby(np.digitize(portfolio["age"], bands["lower"])).sum()
    )
    assert_allclose(bands[totals.columns], rates_by_age)
    cell_exposure = totals["exposure"][
        (portfolio["area"] == "south") & (portfolio["size"] == "M")
    ].sum()
    assert table.get_two_way_table("area:size", "exposure").loc["south", "M"] == pytest.approx(
        cell_exposure
    )
    assert_allclose(table.get_two_way_table("area:size").loc["north"], 1)
    assert table.get_levels("area", top=2).index.tolist() == ["north", "south"]
    assert_allclose(model.get_rating_table(portfolio).levels["exposure"], table.levels["exposure"])


def test_rating_table_merges_steps_that_lasso_merged():
    rng = np.random.RandomState(0)
    data = pd.DataFrame({"age": rng.randint(18, 40, 500)})
    data["y"] = rng.gamma(200, np.where(data["age"] < 25, 2, 1) / 200)
    model = h.Study(data, "y", "gamma", ordered="age", alphas=[1], lambdas=[0.02]).model
    levels = model.get_rating_table().get_levels("age")
    assert levels.index.tolist() == ["under 25", "25 and over", "(missing)"]
    assert_allclose(levels["relativity"], [2, 1, 1], rtol=0.06)


def test_saved_rating_table_keeps_level_names_as_text(tmp_path):
    names = ["020", "1-2", "=1+1", "#N/A", "1E5", 'é,"x"']
    data = make_portfolio(300, 0).assign(code=np.resize(names, 300))
    formula = "gamma ~ code * size + log(value):code"
    table = h.Study(data, family="gamma", formula=formula, lambdas=[0.01]).get_rating_table()
    table.save(tmp_path / "rates.xlsx")
    table.save(tmp_path / "rates.csv")
    workbook = openpyxl.load_workbook(tmp_path / "rates.xlsx")
    cells = [cell for sheet in workbook for row in sheet.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells} == {"s", "n"}
    rows = list(workbook["Levels"].iter_rows(min_row=2, values_only=True))
    assert [row[1] for row in rows] == table.levels["level"].tolist()
    assert_allclose([row[3] for row in rows], table.levels["relativity"], rtol=1e-14)
    with Path(tmp_path / "rates.csv").open(encoding="utf-8-sig", newline="") as file:
        records = list(csv.DictReader(file, quoting=csv.QUOTE_STRINGS))
    levels = [record for record in records if record["section"] == "level"]
    expected_names = table.levels["level"].replace("=1+1", "'=1+1").tolist()
    assert [record["level"] for record in levels] == expected_names
    assert [record["relativity"] for record in levels] == table.levels["relativity"].tolist()
    assert records[0]["relativity"] == table.base_rate
    part_sizes = map(len, [table.levels, *table.interactions.values(), *table.curves.values()])
    assert len(records) == 1 + sum(part_sizes)
    with pytest.raises(h.InputError) as error:
        table.save(tmp_path / "rates.json")
    assert error.value.parameter == "path"
