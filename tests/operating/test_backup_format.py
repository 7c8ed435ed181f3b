import gzip
from io import BytesIO
from random import Random

import pytest
from msgspec import msgpack

from skullbot.store.backup.format import (
    LENGTH_BYTES,
    MAGIC,
    VERSION,
    Backup,
    BackupError,
    BackupWriter,
    Entry,
    Header,
)

HEADER = Header(VERSION, 42, 1_800_000_000_000)
BATCHES = [
    [Entry(b"a", "string", [Random(0).randbytes(99)], 5), Entry(b"b", "hash", [b"field", b"\xff"])],
    [Entry(b"c", "zset", [b"member", b"inf"]), Entry(b"a", "none", [])],
]


def create_content(header=HEADER):
    writer = BackupWriter(output := BytesIO(), header)
    for batch in BATCHES:
        writer.write_batch(batch)
    writer.finish()
    return output.getvalue()


def mutate_bytes(content, rng):
    """Replace a random slice, which may be empty, with up to three random bytes."""
    start = rng.randrange(len(content) + 1)
    return content[:start] + rng.randbytes(rng.randrange(4)) + content[start + rng.randrange(4) :]


def test_corrupt_file_is_rejected_or_has_equal_entries():
    content, rng, rejected_count = create_content(), Random(1), 0
    for _ in range(3000):
        try:
            backup = Backup(mutate_bytes(content, rng))
        except BackupError:
            rejected_count += 1
        else:  # an empty mutation, or one in gzip's timestamp or padding
            assert (backup.header, list(backup.read_batches())) == (HEADER, BATCHES)
    assert 2500 < rejected_count < 3000


def test_corrupt_frames_with_valid_checksum_raise_only_backup_error():
    frames, rng, rejected_count = gzip.decompress(create_content()), Random(2), 0
    for _ in range(3000):
        try:
            Backup(gzip.compress(mutate_bytes(frames, rng), 1))
        except BackupError:
            rejected_count += 1
    assert rejected_count > 2000


def test_every_truncation_is_rejected():
    content = create_content()
    frames = gzip.decompress(content)
    truncated_files = [content[:length] for length in range(len(content))]
    truncated_files += [gzip.compress(frames[:length]) for length in range(len(frames))]
    for file in [*truncated_files, content + content]:
        with pytest.raises(BackupError):
            Backup(file)


@pytest.mark.parametrize(
    "entry",
    [
        (b"a", "string", []),
        (b"a", "hash", [b"field"]),
        (b"a", "zset", [b"member", b"nan"]),
        (b"a", "zset", [b"member", b"high"]),
        (b"a", "graph", []),
        (b"a", "set", [b"member"], -1),
    ],
)
def test_entry_that_redis_would_reject_is_rejected(entry):
    frames = map(msgpack.encode, (HEADER, [entry], []))
    content = MAGIC + b"".join(len(frame).to_bytes(LENGTH_BYTES) + frame for frame in frames)
    with pytest.raises(BackupError, match="corrupt"):
        Backup(gzip.compress(content))


def test_newer_version_is_reported():
    with pytest.raises(BackupError, match="needs a newer Skullbot"):
        Backup(create_content(Header(VERSION + 1, 42, 0)))
