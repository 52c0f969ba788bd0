"""Nodes' labels, and one network from one file for each layer."""

from collections import Counter
from collections.abc import Hashable, Mapping

from exactcd.core.choices import Choices
from exactcd.core.draft import Draft
from exactcd.core.errors import InputError


def apply_labels(drafts: list[Draft], choices: Choices) -> None:
    """Call the nodes by their names where those are distinct in every file, or else by their ids."""
    named = [draft for draft in drafts if draft.names and choices.labels != "ids"]
    labels = [[draft.names.get(key, key) for key in draft.position] for draft in named]
    obstacle = None
    for draft, names in zip(named, labels, strict=True):
        if len(set(names)) < len(names):
            name, count = Counter(names).most_common(1)[0]
            obstacle = f"{count} nodes of {draft.found['source']} share the label {name!r}"
    known = set().union(*labels)
    for draft in drafts:
        if named and not draft.names and known.isdisjoint(draft.position):
            obstacle = f"{draft.found['source']} has no labels"
    if obstacle:
        _require_same_ids(named, obstacle)
        drafts[0].notes.append(f"Nodes go by their ids, because {obstacle}.")
    else:
        for draft, names in zip(named, labels, strict=True):
            draft.position = {name: position for position, name in enumerate(names)}
    drafts[0].found["labels"] = "names" if named and not obstacle else "ids"


def _require_same_ids(drafts: list[Draft], obstacle: str) -> None:
    names: dict[Hashable, str] = {}
    for draft in drafts:
        for key, name in draft.names.items():
            if names.setdefault(key, name) != name:
                raise InputError(
                    f"the files cannot be aligned: {obstacle}, and id {key!r} is {name!r} in "
                    f"{draft.found['source']} but {names[key]!r} in an earlier file. "
                    "Use --labels ids if the ids are right"
                )


def merged(drafts: Mapping[str, Draft]) -> Draft:
    """Return the layers of several files over the union of their nodes. A file's only layer takes its key."""
    whole = Draft(signed=all(draft.signed for draft in drafts.values()))
    for title, draft in drafts.items():
        if whole.position and draft.position and whole.position.keys().isdisjoint(draft.position):
            whole.notes.append(f"{draft.found['source']} shares no node with the files before it.")
        moved = [whole.node(key) for key in draft.position]
        names = {name: title if len(draft.layers) == 1 else f"{title}/{name}" for name in draft.layers}
        for name, declared in draft.layers.items():
            if names[name] in whole.layers:
                raise InputError(f"two layers are both called {names[name]!r}")
            whole.layers[names[name]] = {moved[node] for node in declared}
        for key, rows in draft.groups.items():
            if rows.layer is None:
                rows.pairs = [((moved[u], names[a]), (moved[v], names[b])) for (u, a), (v, b) in rows.pairs]
            else:
                rows.layer, rows.pairs = names[rows.layer], [(moved[u], moved[v]) for u, v in rows.pairs]
            whole.groups[title, key] = rows
        whole.notes += [f"{title}: {note}" for note in draft.notes]
    whole.found["files"] = [draft.found for draft in drafts.values()]
    return whole
