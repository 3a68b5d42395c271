import helpers as h
from helpers.design import DesignEncoder
from tests.workflow.tables import SMALL_GRID, get_options, make_policies


def test_study_default_split_folds_and_alphas():
    study = h.Study(h.data.policies().frame, "severity")
    assert (len(study.train_rows), len(study.test_rows)) == (800, 200)
    assert study.fold_ids.value_counts().tolist() == [160] * 5
    assert study.tune().alphas == (0, 0.25, 0.5, 0.75, 1)
    assert study.tune() is study.tune()


def test_full_study_builds_its_training_design_once(monkeypatch, tmp_path):
    transform_calls, transform = [], DesignEncoder.transform

    def record_transform(encoder, features):
        transform_calls.append((encoder.median_by_column, len(features)))
        return transform(encoder, features)

    monkeypatch.setattr(DesignEncoder, "transform", record_transform)
    data = make_policies()
    study = h.Study(data, **get_options("gaussian"), **SMALL_GRID)
    study.assess()
    study.design()
    h.report(study, tmp_path / "report.html", resamples=2)
    medians = data.loc[study.train_rows, ["age", "value"]].median().to_dict()
    assert transform_calls.count((medians, len(study.train_rows))) == 1


def test_editing_an_exported_design_does_not_change_the_study():
    study, reference_study = (
        h.Study(make_policies(), **get_options("gaussian"), **SMALL_GRID) for _ in range(2)
    )
    design = study.design()
    design.X.iloc[:], design.y.iloc[:] = 0.0, 0.0
    assert study.model.fingerprint == reference_study.model.fingerprint


def test_one_se_rule_applies_one_threshold_across_the_grid():
    study = h.Study(make_policies(), **get_options("gaussian"), rule="one_se", prefer="ridge")
    table = study.tune().table
    best_row = table.loc[table["mean"].idxmin()]
    ridge = table[(table["mean"] <= best_row["mean"] + best_row["se"]) & (table["alpha"] == 0)]
    assert (study.model.alpha, study.model.lam) == (0, ridge["lam"].max())
    default_study = h.Study(make_policies(), **get_options("gaussian"))
    assert (default_study.model.alpha, default_study.model.lam) == (
        best_row["alpha"],
        best_row["lam"],
    )
