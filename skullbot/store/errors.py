"""Errors of the table repositories. The services map them to error codes."""


class TableNotFoundError(Exception):
    pass


class NewerFormatError(Exception):
    """A later release stored the table."""


class CorruptTableError(Exception):
    """The stored data is not a valid table. The cause is omitted: it could contain a tile."""


class VersionConflictError(Exception):
    """Another commit came first: load the table and apply the change again."""


class DuplicateRequestError(Exception):
    """A commit with the same idempotency key has succeeded."""


class IndexLimitError(Exception):
    def __init__(self, index_kind: str) -> None:
        super().__init__(index_kind)
        self.index_kind = index_kind
