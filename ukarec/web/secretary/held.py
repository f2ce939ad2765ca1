"""Ask what an import's held games are, and settle them: all at once, or a pair at a time."""

from itertools import islice

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ukarec.app.importing import doubts
from ukarec.app.importing.doubts import ImportQuestion
from ukarec.app.importing.uploads import Plan
from ukarec.archive.doubts import unsettled
from ukarec.archive.holding import Answer
from ukarec.archive.keys import Role
from ukarec.archive.selection import opened
from ukarec.model.errors import counted, listed
from ukarec.web.forms import Form, mark_of, once
from ukarec.web.guard import allow
from ukarec.web.secretary.common import editing
from ukarec.web.site import done, site

blueprint = Blueprint("held", __name__, url_prefix="/held")

_MOST_QUESTIONS = 5
#: The answers that settle nothing: what is held stays so, and what is lacking still counts.
_LATER, _KEEP = "later", "keep"
_OUTCOMES = {
    "added": "added",
    "revised": "corrected",
    "withdrawn": "withdrawn",
    "kept_aside": "kept only in the history",
    "known": "already here",
}


def held_now() -> set[int]:
    with site().reading() as archive:
        return doubts.held_games(archive)


def with_newly_held(message: str, held_before: set[int]) -> str:
    """A change's message, which also says so if the change has held any games."""
    if held := held_now() - held_before:
        return f"{message} Held, and not counted until you say what they are: {counted(len(held), 'result')}."
    return message


def outcome_sentence(start: str, plan: Plan) -> str:
    parts = [f"{count} {words}" for action, words in _OUTCOMES.items() if (count := plan.count_of(action))]
    sentence = f"{start}: {', '.join(parts)}." if parts else f"{start}."
    if plan.overruled:
        return f"{sentence} Still withdrawn or corrected, as you left them: {counted(len(plan.overruled), 'game')}."
    return sentence


@blueprint.app_template_global()
def answers_to(question: ImportQuestion, may_wait: bool) -> list[tuple[str, str, str]]:
    """Each answer's value, words and explanation."""
    lacking = counted(question.lacking_count, "result")
    if not question.held:
        return [
            (_KEEP, "Keep what it lacks", f"The standings go on counting the {lacking}."),
            (Answer.REPLACES, "Withdraw what it lacks", f"The standings lose the {lacking}. You can restore any."),
        ]
    earlier = listed(question.earlier_sources)
    corrects = "Where they differ, the new one is right."
    answers: list[tuple[str, str, str]] = []
    if question.lacking_count:
        answers.append((Answer.CORRECTS, f"It corrects {earlier}", f"{corrects} Keep the {lacking} that it lacks."))
        answers.append((Answer.REPLACES, f"It replaces {earlier}", f"{corrects} Withdraw the {lacking} that it lacks."))
    else:
        answers.append((Answer.CORRECTS, f"It corrects {earlier}", f"{corrects} Each game counts once."))
    answers.append(
        (Answer.SAME, "It is the same games, written down twice", "Where they differ, what is already here is right.")
    )
    answers.append((Answer.MORE, "It is more games", "They were played again, so both count."))
    if may_wait:
        answers.append((_LATER, "Decide later", "They are saved and held: not counted until you say."))
    return answers


def read_answer(form: Form, question: ImportQuestion | None, may_wait: bool) -> Answer | None:
    """None settles nothing. The form is refused unless it answers this very question."""
    chosen = form.text("answer")
    if form.text("asked") != mark_of(question):
        form.values.pop("answer", None)
        form.refuse("", "Nothing was saved: the club’s games have changed since this page was made. Check it again.")
    elif question and chosen not in [value for value, *_ in answers_to(question, may_wait)]:
        form.refuse("", "Nothing was saved: answer the question below first.")
        form.refuse("answer", "Choose one of these.")
    elif question and chosen not in (_LATER, _KEEP):
        return Answer(chosen)
    return None


def _page(form: Form, game: int) -> ResponseReturnValue:
    """The question on this game if it is held, or else the first few."""
    with opened(site().path) as archive:
        wanted = doubts.question_on(archive, game)
        questions = [wanted] if wanted else list(islice(doubts.questions_in(archive), _MOST_QUESTIONS))
        more = len(doubts.held_games(archive)) - sum(question.held for question in questions)
    marked = [(question, mark_of(question)) for question in questions]
    return render_template("secretary/held.html", form=form, questions=marked, more=more), form.status


@blueprint.route("", methods=["GET", "POST"])
@allow(Role.SECRETARY)
@once
def index() -> ResponseReturnValue:
    form, game = Form.sent_or(), request.values.get("game", 0, type=int)
    if request.method != "POST":
        return _page(form, game)
    with opened(site().path, briefly=True) as archive:
        question = doubts.question_on(archive, game)
    answer = read_answer(form, question, may_wait=False)
    if not (question and answer):
        return _page(form, game)
    plan, before = Plan(), held_now()
    plan.tally = doubts.answer_question(site().path, answer, game, plan.note, totals=False)
    if answer is Answer.MORE:
        said = f"Settled {question.source}: {counted(question.held, 'more result')} now counted."
    else:
        said = outcome_sentence(f"Settled {question.source}", plan)
    return done(with_newly_held(said, before), ".index")


@blueprint.post("/again")
@allow(Role.SECRETARY)
@once
def ask_again() -> ResponseReturnValue:
    with editing() as archive:
        count = doubts.ask_again(archive, request.form.get("source", ""))
    return done(f"The games are as before your last answer on it, with {counted(count, 'result')} held.", ".index")


@blueprint.post("/pair")
@allow(Role.SECRETARY)
@once
def settle_pair() -> ResponseReturnValue:
    keep, other = (request.form.get(name, 0, type=int) for name in ("keep", "other"))
    with site().reading() as archive:
        is_open = any({row.game, row.other} == {keep, other} for row in unsettled(archive))
    if not is_open:
        return done("Nothing was changed: those two have been settled already.", ".index")
    before = held_now()
    if request.form.get("verdict") == "one":
        doubts.merge_games(site().path, keep, other, totals=False)
        said = f"They count as one game, number {keep}. The other record stays in the history."
    else:
        doubts.separate_games(site().path, keep, other, totals=False)
        said = f"Games {keep} and {other} are two games, and you will not be asked again."
    return done(with_newly_held(said, before), ".index")
