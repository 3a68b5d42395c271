"""The kernel's side of a mock exam's widget. It answers the requests of exam_widget.js."""

from pathlib import Path

from anywidget import AnyWidget

from ...core.errors import InputError
from ..exams.paper import get_paper
from ..exams.sitting import ExamPart, Sitting, grade_part
from ..exams.views import JsonObject, create_marking_guide_view, create_paper_view
from ..rendering import render_verdict

EXAMS_DIRECTORY = Path(__file__).parents[1] / "exams"
SCRIPT_PATHS = (EXAMS_DIRECTORY / "player.js", Path(__file__).with_suffix(".js"))
BLANK_HTML = "<p>A blank answer earns no points.</p>"


class ExamWidget(AnyWidget):
    """Its state holds no answer, so none is sent to the browser before submitting."""

    _esm = "\n".join(path.read_text(encoding="utf-8") for path in SCRIPT_PATHS)
    _css = (EXAMS_DIRECTORY / "player.css").read_text(encoding="utf-8")

    def __init__(self, sitting: Sitting) -> None:
        super().__init__()
        self._latest_sitting = sitting
        self._sittings_by_id = {sitting.id: sitting}
        self.on_msg(self._reply_to_request)

    def _reply_to_request(self, _widget: object, request: JsonObject, _buffers: object) -> None:
        try:
            reply = {"result": self._handle_request(request)}
        except (InputError, OSError) as error:
            reply = {"error": f"Your last change isn't in the course folder yet. {error}"}
        self.send({"requestId": request["requestId"], **reply})

    def _handle_request(self, request: JsonObject) -> object:
        sitting = self._sittings_by_id[request["id"] or self._latest_sitting.id]
        match request["action"]:
            case "save":
                sitting.save(request["answers"], request["elapsedSeconds"])
                return _create_state_view(sitting)
            case "validate":
                part = next(part for part in sitting.parts if part.label == request["label"])
                verdict = grade_part(part, request["text"])
                return verdict.feedback if verdict.status == "unreadable" else ""
            case "mark":
                return sitting.mark(request["label"], request["lines"])._repr_html_()
            case "submit":
                sitting.submit()
            case "start_another":
                sitting = self._latest_sitting = sitting.another()
                self._sittings_by_id[sitting.id] = sitting
        return _create_sitting_view(sitting)


def _create_state_view(sitting: Sitting) -> JsonObject:
    return {
        "answers": sitting.answers,
        "elapsedSeconds": sitting.elapsed_seconds,
        "isSubmitted": sitting.is_submitted,
    }


def _create_sitting_view(sitting: Sitting) -> JsonObject:
    return _create_state_view(sitting) | {
        "id": sitting.id,
        "paper": create_paper_view(get_paper(sitting.name), sitting.parts),
        "review": _create_review(sitting) if sitting.is_submitted else None,
    }


def _create_review(sitting: Sitting) -> JsonObject:
    answers, earned_lines = sitting.answers, sitting.earned_lines
    parts = {
        part.label: {
            "guide": create_marking_guide_view(part.variant),
            "verdictHtml": _render_part_verdict(part, answers[part.label]),
            "earnedLines": earned_lines.get(part.label),
        }
        for part in sitting.parts
    }
    return {"parts": parts, "resultHtml": sitting.result._repr_html_()}


def _render_part_verdict(part: ExamPart, answer: str) -> str | None:
    verdict = grade_part(part, answer)
    if verdict.status == "written":
        return None
    return BLANK_HTML if verdict.status == "blank" else render_verdict(verdict, is_final=True)
