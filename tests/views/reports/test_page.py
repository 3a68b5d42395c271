"""The report is one page, keeps users' text as text, and never opens the test set."""

import re
from base64 import b64decode
from html import unescape
from html.parser import HTMLParser

import pytest

import helpers as h

FAST_OPTIONS = {"alphas": [0.5], "folds": 2}


def render_report(study, tmp_path):
    return h.report(study, tmp_path / "report.html", resamples=3).read_text(encoding="utf-8")


def parse_tags(page):
    tags, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    return tags


def test_report_is_independent_of_test_rows_until_assessed(tmp_path):
    frame = h.data.policies(150).frame[["mileage", "severity"]]
    study = h.Study(frame, "severity", **FAST_OPTIONS)
    sealed_page = render_report(study, tmp_path)
    assert study.assessment is None
    modified_frame = frame.copy()
    modified_frame.loc[study.test_rows] *= 100
    assert (
        render_report(h.Study(modified_frame, "severity", **FAST_OPTIONS), tmp_path) == sealed_page
    )
    assert study.assess().summary in unescape(render_report(study, tmp_path))


def test_report_is_self_contained_and_escapes_user_text(tmp_path):
    frame = h.data.motor(1500).frame[["driver", "exposure", "claims"]]
    frame = frame.replace({"young": '"><i>young'}).rename(columns={"driver": "<u>{{ 7*7 }}$a$"})
    notes = {"unit": "<s>", "prediction_time": "<script>"}
    study = h.Study(frame, "claims", "poisson", exposure="exposure", **notes, **FAST_OPTIONS)
    page = render_report(study, tmp_path)
    tags = parse_tags(page)
    assert not {"i", "u", "s", "script", "link"} & {tag for tag, _ in tags}
    assert "<u>{{ 7*7 }}$a$" in unescape(page)
    images = [attributes for tag, attributes in tags if tag == "img"]
    assert len(images) >= 6
    assert all(attributes["src"].startswith("data:") and attributes["alt"] for attributes in images)
    assert all(question in page for question in study.record.sections)
    assert "relativity" in page
    totals = study.compare().predictions.sum()
    assert f"actual over expected is {totals['actual'] / totals['candidate']:.3f}" in page


def test_report_uses_svg_for_characters_missing_from_font(tmp_path):
    frame = h.data.simulate(60, 2).frame.rename(columns={"x1": "年齢<b>"})
    tags = parse_tags(render_report(h.Study(frame, "y", **FAST_OPTIONS), tmp_path))
    sources = [attributes["src"].split(",") for tag, attributes in tags if tag == "img"]
    svg_documents = [b64decode(content).decode() for kind, content in sources if "svg" in kind]
    assert 0 < len(svg_documents) < len(sources)
    assert all("年齢&lt;b&gt;</text>" in document for document in svg_documents)


def test_report_explains_failed_baseline_in_overview(tmp_path):
    frame = h.data.simulate(100, 2, family="binomial").frame
    frame["paid"] = frame["y"] * frame["x1"].abs()
    study = h.Study(frame, "y", "binomial", predictors=["x1", "paid"], **FAST_OPTIONS)
    overview = unescape(render_report(study, tmp_path)).split("<nav")[0]
    assert "failed in 2 of 2 folds" in overview and "'paid'" in overview


def test_report_handles_model_without_predictors(tmp_path):
    study = h.Study(h.data.simulate(60, 2, signal=0).frame, "y", lambdas=[50], **FAST_OPTIONS)
    page = render_report(study, tmp_path)
    assert "It uses no predictor at all" in page and "The predictors show no skill" in page


def test_report_names_event_and_compares_auc_with_null_model(tmp_path):
    frame = h.data.simulate(150, 2, signal=2, family="binomial").frame
    frame["y"] = frame["y"].map({0: "kept", 1: "lapsed"})
    study = h.Study(frame, "y", "binomial", metric="auc", **FAST_OPTIONS)
    overview = render_report(study, tmp_path).split("<nav")[0]
    assert "y is <strong>lapsed" in overview and "AUC of an intercept alone is 0.5000" in overview
    assert "% higher" in overview and "no skill" not in overview


def test_report_rejects_path_without_html_suffix(tmp_path):
    with pytest.raises(
        h.InputError,
    ) as raised:
        h.report(h.Study(h.data.policies(50).frame, "severity"), tmp_path / "claims.csv")
    assert raised.value.parameter == "path"


def test_report_shows_heaviest_levels_of_large_factor(tmp_path):
    frame = h.data.simulate(1500, 1).frame
    frame["zone"] = [f"z{min(row % 150, 99)}" for row in frame.index]
    study = h.Study(frame, formula="y ~ x1 * zone", lambdas=[0.1], **FAST_OPTIONS)
    section = render_report(study, tmp_path).split('id="rating"')[1].split('id="audit"')[0]
    listed_levels = set(re.findall(r">(z\d+)</th>", section))
    assert "z99" in listed_levels
    assert len(listed_levels) <= 40


@pytest.mark.parametrize(
    ("options", "parameter"), [({"by": [("x1", "x2", "y")]}, "by"), ({"bins": [1, 2]}, "bins")]
)
def test_report_rejects_invalid_breakdown(options, parameter, tmp_path):
    with pytest.raises(h.InputError) as raised:
        h.report(h.Study(h.data.simulate(60, 2).frame, "y"), tmp_path / "report.html", **options)
    assert raised.value.parameter == parameter
