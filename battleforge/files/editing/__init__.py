"""The files of a document under edit: where it saves, its drafts, and the files that use it."""
