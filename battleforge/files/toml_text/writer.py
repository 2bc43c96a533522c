"""Brings an earlier text up to date with the data, and checks the result by reading it back."""

import tomllib
from contextlib import suppress
from difflib import SequenceMatcher

from battleforge.core.model.file_model import Data
from battleforge.core.model.targets import flattened
from battleforge.files.formats import CATALOG_KEYS
from battleforge.files.toml_text.comments import Comment, put_comments, take_comments
from battleforge.files.toml_text.edits import Group
from battleforge.files.toml_text.layout import (
    Block,
    Key,
    Line,
    comments_in,
    read_document,
    read_value,
)
from battleforge.files.toml_text.matching import Matcher, Wanted, extends, members
from battleforge.files.toml_text.spelling import sections, value_text


def toml_text(needed: Data, allowed: Data, earlier: str = "") -> str:
    """A text with all of `needed`. Of the rest of `allowed`, it keeps what `earlier` spelt out."""
    with suppress(ValueError):
        if old := tomllib.loads(earlier):
            wanted = Wanted(_as_in(old, needed), _as_in(old, allowed), not extends(needed))
            text = _edited(earlier, old, wanted)
            if wanted.is_met_by(tomllib.loads(text)):
                return text
    # If an edit in place goes wrong, the data must still be right. So start afresh, and carry
    # the comments over at the top.
    comments = "".join(f"{comment}\n" for comment in comments_in(earlier))
    return comments + str(Block(list(sections((), needed)), end=Line(())))


def _as_in(old: Data, data: Data) -> Data:
    """Where the format has two ways to say a thing, `data` in the way that the file chose."""
    data = dict(data)
    for key in CATALOG_KEYS.values():
        catalog = members(old.get(key))
        if isinstance(data.get(key), str) and catalog.keys() - {"format"} == {"extends"}:
            data[key] = catalog | {"extends": data[key]}
    if "targets" in data and any("." in str(metric) for metric in members(old.get("targets"))):
        data["targets"] = flattened(data["targets"])  # as in "win_share.red" = [0.4, 0.6]
    return data


def _edited(text: str, old: Data, wanted: Wanted) -> str:
    document, matcher = read_document(text), Matcher(old, wanted)
    carried = {new: take_comments(document, was) for was, new in matcher.moves.items()}
    _update(document, matcher, old, wanted)
    for path, comments in carried.items():
        put_comments(document, path, comments)
    return str(document)


def _update(document: Block, matcher: Matcher, old: object, wanted: Wanted) -> None:
    """Bring one table or list up to date."""
    group, olds = Group.at(document, wanted.path), members(old)
    sources = matcher.sources(old, wanted)
    for key in reversed(group.members()):  # backwards, so that only the first counts as first
        if key not in sources.values():
            # A zone that loses a tile, or a catalog that loses its base, has only changed.
            is_plain_item = isinstance(key, int) and not isinstance(olds[key], dict)
            group.remove(key, keep_comments=is_plain_item or key == "extends")
    group.rename({source: key for key, source in sources.items()})

    carried: dict[Key, list[Comment]] = {}
    for key, source in sources.items():
        inner = wanted.inside(key)
        if inner.is_met_by(olds[source]):
            continue
        line = group.lines(key)[0]
        if inner.has_shape_of(olds[source]):
            _update(document, matcher, olds[source], inner)
        elif line.value and line.path == (*group.path, key) and not isinstance(inner.needed, dict):
            line.value = read_value(value_text(inner.path, inner.needed, str(line.value)))
        else:  # `catalog` turns from a reference into a table, or back
            comments = take_comments(document, inner.path)
            carried[key] = [each for each in comments if len(each.about) < 2]  # not on entries
            group.remove(key)
    for key in _out_of_order(list(group.members()), wanted):
        carried[key] = take_comments(document, (*wanted.path, key))
        group.remove(key)

    if group.path and not group.lines():
        return  # it went with its last line, so the table around it must write it again
    needed, present = list(members(wanted.needed)), group.members()
    for index, key in enumerate(needed):
        if key not in present:
            group.add(key, wanted.needed[key], later=needed[index + 1 :])
            put_comments(document, (*wanted.path, key), carried.get(key, []))


def _out_of_order(keys: list[Key], wanted: Wanted) -> list[Key]:
    """The few members that must move for all to be in order."""
    if not wanted.is_ordered:
        return []
    in_order = [key for key in members(wanted.allowed) if key in keys]
    runs = SequenceMatcher(a=keys, b=in_order, autojunk=False).get_matching_blocks()
    staying = {key for run in runs for key in keys[run.a : run.a + run.size]}
    return [key for key in keys if key not in staying]
