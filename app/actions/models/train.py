"""The action that makes a model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version

from pagesieve.app.actions.arguments import listed
from pagesieve.app.actions.index.nearest_pages import record_learned_pages
from pagesieve.app.actions.models.describe import describe_model
from pagesieve.app.actions.models.models import ModelInfo, get_model
from pagesieve.app.actions.recorded import recorded
from pagesieve.plugin.errors import PagesieveError
from pagesieve.plugin.model_record import ModelRecord, RecordedValidation
from pagesieve.plugin.text.features import text_keys
from pagesieve.store.vectors.labelled import LabelledVectors
from pagesieve.store.workspace import Workspace
from pagesieve.training.data.examples import background_of, labelled_examples
from pagesieve.training.data.unseen_pages import former_addresses, indexes_of, with_texts
from pagesieve.training.evaluation.validation import Validation
from pagesieve.training.method import Method
from pagesieve.training.plan import Plan
from pagesieve.training.train import train_model, validate


@dataclass(frozen=True, slots=True)
class Trained:
    """A new model, and how well it did on pages that were held out."""

    model: ModelInfo
    validation: Validation


@recorded
def train(
    workspace: Workspace,
    name: str,
    *,
    sets: Sequence[str] = (),
    algorithm: str = "svm",
    dictionary: str | None = None,
    base: str | None = None,
    precision: float | None = None,
    recall: float | None = None,
    clean: bool = False,
    representation: str | None = None,
    weights: Sequence[float] | None = None,
    kernel: str | None = None,
    neighbours: int | None = None,
    single_label: bool = False,
    max_pages: int | None = None,
    slow: bool = False,
    words_only: bool = False,
    describe: str | None = None,
    topic: str | None = None,
) -> Trained:
    """Learn relevance, topics or both from the labelled pages, and save the model.

    It builds on `base`, which is by default the model in use. "none" starts from nothing.
    With `describe`, it learns from that sentence in place of labels: what is relevant, or else
    what belongs to the `topic`.
    """
    workspace.models.check_free(name)
    method = Method(
        algorithm=algorithm,
        representation=representation,
        weights=tuple(weights) if weights else None,
        kernel=kernel,
        neighbours=neighbours,
        single_label=single_label,
        max_pages=max_pages,
        words_only=bool(words_only),
    )
    _check_target(precision, recall)
    sets = listed(sets)

    if describe is not None:
        has_options = bool(sets or dictionary or precision or recall or clean) or method != Method()
        if has_options:
            raise PagesieveError(
                "--describe learns from the sentence alone. Leave out all options but --topic and"
                " --base."
            )
        return Trained(*describe_model(workspace, name, describe, topic=topic, base=base))
    if topic:
        raise PagesieveError("--topic is for --describe. Labels say themselves what they teach.")

    plan = Plan(
        method=method,
        precision=precision,
        recall=recall,
        clean=clean,
        blacklist=workspace.blacklist.words(),
        slow=slow,
        background=background_of(workspace),
    )
    plan = _with_dictionary(workspace, plan, dictionary)
    base = base or workspace.models.in_use()
    if base == "starter" and not plan.uses_meaning:
        base = workspace.models.words_starter()
    plan = _with_base(workspace, plan, base)
    examples = labelled_examples(workspace, sets)
    plan = replace(plan, former_addresses=former_addresses(workspace, examples.urls, sets))
    if plan.is_default_recipe and not sets:
        learned_before = LabelledVectors(workspace.database).urls(workspace.index_name)
        plan = replace(plan, learned_before=text_keys(learned_before))

    topics = workspace.topics()
    run = train_model(examples, plan, topics, workspace.progress)
    validation = validate(run, topics, workspace.progress)

    base_id = plan.base.id if plan.base else None
    if plan.base and plan.base.uses_meaning and not plan.uses_meaning:
        note = f"It judges by words alone, so it leaves out what {base} knows of meaning."
        validation = replace(validation, notes=(*validation.notes, note))
    same_as_base = run.model.id == base_id
    if same_as_base:
        note = f"These labels do not improve on {base}, so {name} judges exactly like it."
        validation = replace(validation, notes=(*validation.notes, note))

    # Python callers may give 1 for True, or 1e6 for a count, and such a file would not load.
    made = ModelRecord(
        algorithm=method.algorithm,
        representation=method.representation,
        weights=method.weights,
        kernel=method.kernel,
        neighbours=int(method.neighbours) if method.neighbours else None,
        single_label=bool(method.single_label),
        max_pages=int(method.max_pages) if method.max_pages else None,
        words_only=not plan.uses_meaning,
        pages=validation.pages,
        index=workspace.index_name,
        sets=tuple(sets),
        dictionary=dictionary,
        base=base,
        precision=precision,
        recall=recall,
        clean=bool(clean),
        dictionary_method=plan.dictionary.method if plan.dictionary else None,
        blocked=tuple(sorted(plan.blacklist)),
        same_as_base=same_as_base,
        version=version("pagesieve"),
        validation=RecordedValidation.of(validation),
        base_id=base_id,
    )
    workspace.models.save(name, replace(run.model, made=made))
    if plan.uses_meaning:
        learned = run.examples
        record_learned_pages(workspace, indexes_of(workspace, sets), learned.urls, learned.counts)
    return Trained(get_model(workspace, name), validation)


def _check_target(precision: float | None, recall: float | None) -> None:
    """Refuse to aim at both precision and recall, or at a share that is none."""
    targets = [target for target in (precision, recall) if target is not None]
    if len(targets) > 1 or not all(0 < target <= 1 for target in targets):
        raise PagesieveError(
            "Give either --precision or --recall, above 0 and at most 1, such as 0.95."
        )


def _with_dictionary(workspace: Workspace, plan: Plan, name: str | None) -> Plan:
    """Add a stored dictionary to the plan, with the pages that it was chosen from."""
    if not name:
        return plan
    return replace(
        plan,
        dictionary=workspace.dictionaries.load(name),
        consulted=workspace.dictionaries.pages_of(name),
    )


def _with_base(workspace: Workspace, plan: Plan, name: str) -> Plan:
    """Add the model to build on to the plan."""
    if name == "none":
        return plan
    base = workspace.models.load(name)
    return replace(plan, base=with_texts(workspace, base))
