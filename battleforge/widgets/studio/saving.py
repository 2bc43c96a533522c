"""Save and Save as, with the questions that they must ask first."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from battleforge.core.errors import BattleForgeError, UsageError
from battleforge.core.model.documents import UNTITLED, Document
from battleforge.core.protocols import Design
from battleforge.core.text.words import counted, joined, listed, problems_text
from battleforge.files import workspace
from battleforge.files.disk import require_writable, typed_path
from battleforge.files.editing import save_target, sharing
from battleforge.files.editing.dependents import Dependents, dependents_of
from battleforge.files.editing.merging import with_changes
from battleforge.files.formats import catalog_of
from battleforge.files.loading import load, load_file
from battleforge.files.saving import document_text, why_unreadable
from battleforge.widgets.edit_session import EditSession, Question
from battleforge.widgets.parts import Act
from battleforge.widgets.studio.versions import Versions


class Saver:
    """Each step either asks a question whose answer is the next step, or goes straight on to it."""

    def __init__(self, session: EditSession[Any]) -> None:
        self._session = session
        self._checked_text: str | None = None  # what the file held when it was looked at
        if save_target.save_path(session.loaded) and save_target.changed_on_disk(session.loaded):
            text = f"{session.loaded.origin.name} has changed on disk since this was loaded."
            session.question = Question(text, {"Load it": self._reload, "Keep this": None})

    def save(self) -> str | None:
        path = save_target.save_path(self._session.loaded)
        return self.save_as() if path is None else self._check_file(path)

    def save_as(self) -> str | None:
        suggested = save_target.free_path(save_target.suggested_path(self._document))
        folder = save_target.short_path(suggested.parent)
        question = Question(
            "Save as" if folder == "." else f"Save in {folder} as", {}, suggested.name
        )
        question.answers = {
            "Save here": partial(self._named, suggested.parent, question),
            "Cancel": None,
        }
        self._session.question = question
        return None

    def history(self) -> None:
        Versions(self._session, self._reload).offer()

    @property
    def _document(self) -> Document:
        document: Document = self._session.document
        return document

    def _named(self, folder: Path, question: Question) -> str | None:
        path = folder / typed_path(question.typed or "", self._document.SUFFIX)
        if workspace.is_bundled(path.resolve()):
            raise UsageError(f"{path} is among the bundled files. Save it in another folder.")
        return self._check_file(path)

    def _check_file(self, path: Path) -> str | None:
        loaded, name = self._session.loaded, save_target.short_path(path)
        require_writable(path)
        text = document_text(self._document, path)  # refuses a wrong suffix, or another format
        self._checked_text = save_target.text_on_disk(path)
        go_on, losses = partial(self._choose_catalog, path), self._losses(path, text)
        # The document's own catalog gets a question of its own about the files that use it.
        dependents = Dependents(path) if self._is_own_catalog(path) else dependents_of(path, text)
        answers: dict[str, Act]
        if path.resolve() != loaded.origin:
            if self._checked_text is None:
                return go_on()
            losses, answers = [f"{name} already exists.", *losses], {"Replace it": go_on}
        elif save_target.changed_on_disk(loaded):
            losses = [f"{name} has changed on disk since it was opened here.", *losses]
            answers = {"Overwrite it": go_on, "Load it": self._reload}
            if not why_unreadable(path, self._document):
                answers = {"Add my changes to it": self._merge, **answers}
        else:
            answers = {_save_label(dependents, losses): go_on}
        if warnings := [*losses, *dependents.forecast()]:
            answers = {"Save elsewhere": self.save_as, **answers}
            return self._session.ask(" ".join(warnings), answers)
        return go_on()

    def _losses(self, path: Path, text: str) -> list[str]:
        """Why saving over the file may not be what the designer wants."""
        document, edits, name = self._document, self._session.edits, path.name
        if why_unreadable(path, document):
            return ["What it holds now does not load."]
        try:
            held = load_file(path)
        except BattleForgeError:
            return []
        losses = []
        taken_from = document._source.taken_from
        if taken_from is not None and taken_from != path.resolve():
            losses.append(f"This came from {taken_from.name}, and would replace all of {name}.")
        elif held.id != document.id:
            losses.append(f"{name} holds {held.id}, and this is {document.id}.")
        try:  # as it would load, since its catalog's file may have changed
            reloaded = edits.as_value(load_file(path, {path.resolve(): text}))
            problems = [each.message for each in reloaded.validate()]
        except BattleForgeError as error:
            problems = [str(error).removeprefix(f"{path}: ")]
        if problems and not edits.as_value(held).validate():
            losses.append(
                f"{name} is valid as saved, but your version has {problems_text(problems)}"
            )
        return losses

    def _on_disk(self) -> Any:
        theirs = load(self._session.loaded.origin)
        if not isinstance(theirs, type(self._session.loaded)):
            raise UsageError(f"{theirs.origin} now holds something else. Use Save as.")
        return theirs

    def _merge(self) -> str | None:
        session, theirs = self._session, self._on_disk()
        merged = with_changes(theirs, session.loaded, self._document)
        session.set_loaded(theirs)
        session.edit(lambda _: merged.document)
        if merged.overruled:
            clash = f"Both changed {merged.places}."
            text = f"{clash} Yours is on screen, and would replace the file's."
            return session.ask(text, {"Save anyway": self.save})
        return self.save()

    def _reload(self) -> str:
        session, theirs = self._session, self._on_disk()
        session.set_loaded(theirs)
        session.edit(lambda _: theirs)
        return f"Loaded {theirs.origin.name}. Undo brings back your version."

    def _is_own_catalog(self, path: Path) -> bool:
        shared = sharing.shared_file(self._document)
        return shared is not None and shared.origin == path.resolve()

    def _choose_catalog(self, path: Path) -> str | None:
        document = self._document
        if self._is_own_catalog(path):
            return self._save_catalog(path)
        patch = sharing.shared_patch(document)
        if patch is None or patch.origin is None:
            return self._write(path)
        others = sharing.other_users(document)
        reach = _counted([document, *others])
        names = listed(["this one", *_file_names(others)])
        text = f"You changed the {patch.NOUN}. {patch.origin.name} is used by {reach}: {names}."
        answers: dict[str, Act] = {
            f"For this {document.NOUN} only": partial(self._write, path),
            f"To the shared {patch.NOUN} ({reach})": partial(self._check_shared, path, patch),
        }
        forecast = self._dependents(patch, path).forecast()
        return self._session.ask(" ".join([text, *forecast]), answers)

    def _check_shared(self, path: Path, patch: Document) -> str | None:
        write = partial(self._write, path, patch)
        if patch.origin is None or not save_target.changed_on_disk(patch):
            return write()
        text = f"{patch.origin.name} has changed on disk since it was opened here."
        answers: dict[str, Act] = {
            "Add my changes to it": partial(self._merge_shared, path, patch),
            "Overwrite it": write,
            f"For this {self._document.NOUN} only": partial(self._write, path),
        }
        return self._session.ask(text, answers)

    def _merge_shared(self, path: Path, patch: Document) -> str | None:
        document, patch = sharing.with_disk_changes(self._document, patch)
        self._session.edit(lambda _: document)
        return self._write(path, patch)

    def _save_catalog(self, path: Path) -> str | None:
        others = sharing.other_users(self._document)
        reach = f"It is used by {_counted(others)}"
        reach += f": {listed(_file_names(others))}." if others else "."
        if not others and isinstance(self._document, Design):  # an encounter needs no run
            reach = ""

        def write() -> str | None:
            return (said := self._write(path)) and f"{said} {reach}".strip()

        dependents = self._dependents(self._document, path)
        if forecast := dependents.forecast():
            return self._session.ask(
                " ".join([reach, *forecast]).strip(), {_save_label(dependents): write}
            )
        return write()

    def _dependents(self, catalog: Document, path: Path) -> Dependents:
        assert catalog.origin is not None
        return dependents_of(catalog.origin, document_text(catalog, catalog.origin), [path])

    def _write(self, path: Path, patch: Document | None = None) -> str | None:
        session = self._session
        if save_target.text_on_disk(path) != self._checked_text:  # while a question was open
            return self._check_file(path)
        if session.loaded.origin is None and self._document.id == UNTITLED:
            session.tweak_every_step({"id": joined(path.stem, "-") or UNTITLED})
        differences, new_name = session.edits.saved_as(self._document, path)
        session.tweak_every_step(differences)
        document = session.edits.as_value(self._document)  # a list needs the builder's catalog
        affected = [dependents_of(path, document_text(document, path))]
        affected += [self._dependents(patch, path)] if patch else []
        saved = save_target.saved(document, path, patch)
        for dependents in affected:
            dependents.save()
        session.set_loaded(saved)
        sentences = [f"Saved {save_target.short_path(path)}.", *filter(None, [new_name])]
        noun = (catalog_of(document) or document).NOUN
        if patch is not None and patch.origin is not None:
            sentences.append(f"Saved the {noun} changes to {patch.origin.name}.")
        elif save_target.has_base(document) and not save_target.has_base(saved):
            sentences.append(f"It now holds a whole {noun}, which shared changes will not reach.")
        if saved != document:
            session.edit(lambda _: saved)
            sentences.append(f"Its {noun}'s file had changed, and those changes now show here.")
        sentences += [each for dependents in affected for each in dependents.report()]
        return " ".join([*sentences, *session.edits.remarks(saved)])


def _save_label(dependents: Dependents, losses: Sequence[str] = ()) -> str:
    return "Save anyway" if losses or dependents.broken else "Save all"


def _counted(users: Sequence[Document]) -> str:
    nouns = {user.NOUN for user in users} or {"scenario"}
    return counted(len(users), nouns.pop() if len(nouns) == 1 else "file")


def _file_names(documents: Sequence[Document]) -> list[str]:
    return [document.origin.stem for document in documents if document.origin]
